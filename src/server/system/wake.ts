import { z } from "zod";
import { allowsAnywhere } from "@/core/access";
import { grantsOf } from "../auth/actor";
import { defineOperation } from "../operation";

/** For a command that was following a run when its server died. It changes no run. */
export const wakeWorker = defineOperation({
  permission: "read",
  input: z.void(),
  async run({ actor, ownWorker }) {
    if (allowsAnywhere(grantsOf(actor), "run:control")) await ownWorker.wake();
    return null;
  },
});
