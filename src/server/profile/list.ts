import { z } from "zod";
import { mayUse } from "@/core/profiles/profile";
import { defineOperation } from "../operation";
import { actorMeans, billFor } from "./bill";
import { profileFields } from "./fields";
import { visibleTo } from "./owned";

export const listProfiles = defineOperation({
  permission: "read",
  input: z.void(),
  async run(context) {
    const means = await actorMeans(context);
    return visibleTo(context, context.accounting.catalog.profiles, means.personId).map((profile) => ({
      ...profileFields(profile),
      id: profile.id,
      ownerName: profile.ownerName,
      isOwn: profile.ownerId === means.personId,
      isUsable: mayUse(profile, means.personId),
      bill: billFor(profile, means),
    }));
  },
});
