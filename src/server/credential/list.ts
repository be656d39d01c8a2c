import { z } from "zod";
import { mayUse } from "@/core/profiles/profile";
import { defineOperation } from "../operation";
import { visibleTo } from "../profile/owned";
import { publicFields } from "./fields";

export const listCredentials = defineOperation({
  permission: "read",
  input: z.void(),
  async run(context) {
    const { catalog, quotas } = context.accounting;
    const personId = await catalog.personOf(context.actor);
    return visibleTo(context, catalog.credentials, personId).map((credential) => {
      const { id, ownerId, ownerName, workerId, refusedAt, key } = credential;
      const coolDown = quotas.coolDowns.find(key);
      return {
        ...publicFields(credential),
        ...{ id, ownerName, workerId, refusedAt },
        isOwn: ownerId === personId,
        isUsable: mayUse(credential, personId),
        coolDown: coolDown && coolDown.until > Date.now() ? { until: coolDown.until, text: coolDown.text } : null,
      };
    });
  },
});
