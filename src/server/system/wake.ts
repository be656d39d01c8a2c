import { z } from "zod";
import { defineOperation } from "../operation";

/** For a command that was following a run when its server died. It changes no run. */
export const wakeWorker = defineOperation({
  permission: "run:control",
  input: z.void(),
  async run({ ownWorker }) {
    await ownWorker.wake();
    return null;
  },
});
