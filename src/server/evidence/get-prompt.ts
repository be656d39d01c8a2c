import { UserError } from "@/core/errors";
import { defineOperation } from "../operation";
import { jobInputSchema } from "./get-job";

export const getPrompt = defineOperation({
  permission: "read",
  input: jobInputSchema,
  async run({ db }, { jobId }) {
    const iteration = await db.iteration.findUnique({ where: { jobId }, select: { prompt: true } });
    if (!iteration) throw new UserError("not_found", "Only an iteration that has started has a prompt.");
    return iteration;
  },
});
