import { z } from "zod";
import { UserError } from "@/core/errors";
import type { startRunSchema } from "@/protocol/inputs";
import { defineOperation } from "../operation";
import { planRun } from "../run/plan";

/** The plan for a form that is being filled in. There, input that cannot run yet is an answer, not a failure. */
export const previewRun = defineOperation({
  permission: planRun.permission,
  input: z.custom<z.input<typeof startRunSchema>>(),
  async run(context, draft) {
    try {
      return { plan: await planRun(context, draft), problem: null };
    } catch (error) {
      if (error instanceof UserError) return { plan: null, problem: { code: error.code, message: error.message } };
      throw error;
    }
  },
});
