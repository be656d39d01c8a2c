import { z } from "zod";
import { parseAgentLine } from "@/core/agents";
import type { AgentEvent } from "@/core/agents/events";
import { jobInputSchema } from "../evidence/get-job";
import { findJobEvidence } from "../evidence/job-evidence";
import { defineOperation } from "../operation";
import { scanLog } from "./scan";

const MAX_TEXT_CHARS = 160;

/** An event that bears on the subagent tree, cut down to what the tree shows. */
export interface SubagentMark {
  /** "returned" and "failed" are the results of any tool call: which calls were subagents may lie before `fromLine`. */
  kind: "called" | "started" | "ended" | "returned" | "failed" | "message" | "tool";
  id: string;
  parentId: string | null;
  text: string;
  line: number;
  at: number;
}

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

function toMark(event: AgentEvent): Omit<SubagentMark, "line" | "at"> | null {
  switch (event.type) {
    case "subagent":
      return { kind: event.state, id: event.id, parentId: null, text: event.description };
    case "tool_result":
      return { kind: event.isError ? "failed" : "returned", id: event.id, parentId: event.parentId, text: "" };
    case "tool_call": {
      const { id, parentId, name, summary } = event;
      if (event.startsSubagent) return { kind: "called", id, parentId, text: summary };
      return parentId === null ? null : { kind: "tool", id, parentId, text: `${name} ${summary}` };
    }
    case "text":
      return event.parentId === null ? null : { kind: "message", id: "", parentId: event.parentId, text: event.text };
    default:
      return null;
  }
}
