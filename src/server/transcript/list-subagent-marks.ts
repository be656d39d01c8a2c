import { z } from "zod";
import { parseAgentLine } from "@/core/agents";
import { jobInputSchema } from "../evidence/get-job";
import { findJobEvidence } from "../evidence/job-evidence";
import { defineOperation } from "../operation";
import { scanLog } from "./scan";
import { type SubagentMark, toMark } from "./subagent-marks";

const MAX_TEXT_CHARS = 160;

/** A client asks again from `nextLine` as the log grows, so each line is read once. */
export const listSubagentMarks = defineOperation({
  permission: "read",
  input: jobInputSchema.extend({ fromLine: z.int32().min(0) }),
  async run({ db }, { jobId, fromLine }) {
    const { iteration } = await findJobEvidence(db, jobId);
    const marks: SubagentMark[] = [];
    const progress = await scanLog(db, jobId, fromLine, {
      isOfInterest: ({ stream }) => stream === "stdout",
      visit({ text, at }, line) {
        for (const event of iteration ? parseAgentLine(iteration.agent, text) : []) {
          const mark = toMark(event);
          if (mark) marks.push({ ...mark, text: mark.text.slice(0, MAX_TEXT_CHARS), line, at });
        }
        return true;
      },
    });
    return { marks, ...progress };
  },
});
