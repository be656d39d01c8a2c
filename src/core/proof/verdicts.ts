import { z } from "zod";
import type { Verdict } from "../engine/state";
import type { PrdStory } from "../prd/types";
import { keepStart, storable } from "../text";

const answersSchema = z.array(
  z.object({ criterion: z.number(), met: z.boolean(), evidence: z.string().trim().min(1) }),
);

/** What a review answers for. A story without criteria is judged as a whole. */
export function criteriaOf(story: PrdStory): string[] {
  return story.acceptanceCriteria.length > 0 ? story.acceptanceCriteria : [story.title];
}

function readAnswers(message: string): unknown {
  const end = message.lastIndexOf("</verdicts>");
  const start = message.lastIndexOf("<verdicts>", end);
  if (end < 0 || start < 0) return null;
  try {
    return JSON.parse(message.slice(start + "<verdicts>".length, end).replace(/^\s*```\w*|```\s*$/g, ""));
  } catch {
    return null;
  }
}

/** Null unless the message answers each criterion exactly once, with evidence. */
export function parseVerdicts(message: string, criteria: string[]): Verdict[] | null {
  const answers = answersSchema.safeParse(readAnswers(message)).data;
  if (answers?.length !== criteria.length) return null;
  const verdicts = criteria.flatMap((criterion, index) => {
    const answer = answers.find((candidate) => candidate.criterion === index + 1);
    return answer ? [{ criterion, met: answer.met, evidence: keepStart(storable(answer.evidence), 2_000) }] : [];
  });
  return verdicts.length === criteria.length ? verdicts : null;
}
