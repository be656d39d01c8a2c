import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { findAgent, parseAgentLine } from "@/core/agents";
import type { AgentEvent } from "@/core/agents/events";
import { jobInputSchema } from "../evidence/get-job";
import { findJobEvidence } from "../evidence/job-evidence";
import { defineOperation } from "../operation";
import { scanLog } from "./scan";

const MAX_MATCHES = 200;
const decoder = new TextDecoder();

/** The lines that hold `query`, in any case, in what the agent said and did rather than in the JSON around it. */
export const searchTranscript = defineOperation({
  permission: "read",
  input: jobInputSchema.extend({
    query: z.string().min(1).max(500),
    /** Search the lines as they were printed. */
    raw: z.boolean().default(false),
    cursor: z.int32().min(0).default(0),
  }),
  async run({ db }, { jobId, query, raw, cursor }) {
    const { iteration } = await findJobEvidence(db, jobId);
    const needle = query.toLowerCase();
    const holdsQuery = (text: string) =>
      (text.includes("\x1b") ? stripVTControlCharacters(text) : text).toLowerCase().includes(needle);
    const lines: number[] = [];
    const agent = !raw && iteration && findAgent(iteration.agent)?.parseLine ? iteration.agent : null;
    const { nextLine, atEnd } = await scanLog(db, jobId, cursor, {
      // JSON may spell the words with escapes, so it has to be parsed.
      isOfInterest: ({ stream, bytes }) => (agent !== null && stream === "stdout") || holdsQuery(decoder.decode(bytes)),
      visit({ stream, text }, number) {
        const texts = agent !== null && stream === "stdout" ? parseAgentLine(agent, text).flatMap(textsOf) : [text];
        if (texts.some(holdsQuery)) lines.push(number);
        return lines.length < MAX_MATCHES;
      },
    });
    return { lines, nextCursor: atEnd ? null : nextLine };
  },
});

function textsOf(event: AgentEvent): string[] {
  switch (event.type) {
    case "tool_call":
      return [event.name, event.summary, ...stringsIn(event.input)];
    case "tool_result":
      return [event.output];
    case "retry":
      return [event.message];
    case "failure":
      return [event.failure.message];
    case "start":
    case "usage":
    case "subagent":
    case "turn":
      return [];
    case "result":
      return [event.text ?? ""];
    default:
      return [event.text];
  }
}

function stringsIn(input: unknown): string[] {
  const values = [input];
  for (const value of values) {
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) values.push(inner);
  }
  return values.filter((value) => typeof value === "string");
}
