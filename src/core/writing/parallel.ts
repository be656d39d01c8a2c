import { z } from "zod";
import { describeCycle, findCycle } from "../prd/graph";
import type { PrdStory } from "../prd/types";
import { listSome, oneLine } from "../text";
import { badDraft, readJsonDraft } from "./json-draft";

const FILES_LABEL = "Likely files:";

const draftSchema = z.array(
  z.object({
    id: z.coerce.string(),
    dependsOn: z.array(z.coerce.string()),
    files: z.array(z.string().max(500).transform(oneLine)).max(50).default([]),
    why: z.string().default(""),
  }),
);
export type Finding = z.infer<typeof draftSchema>[number];

function withFiles(notes: string, files: string[]): string {
  if (files.length === 0) return notes;
  const kept = notes.split("\n").filter((line) => !line.startsWith(FILES_LABEL));
  return [...kept, `${FILES_LABEL} ${files.join(", ")}`].join("\n").trim();
}

function refuseGaps(stories: PrdStory[], findings: Finding[]): void {
  const ids = new Set(stories.map(({ id }) => id));
  const unknown = findings.flatMap(({ id, dependsOn }) => [id, ...dependsOn]).filter((id) => !ids.has(id));
  if (unknown.length > 0) throw badDraft(`The PRD has no story ${listSome([...new Set(unknown)])}.`);
  const covered = new Set(findings.map(({ id }) => id));
  if (covered.size < findings.length) throw badDraft("The draft has a story twice.");
  // Silence about a story must not pass for "it needs nothing".
  const missing = stories.filter(({ id, passes }) => !passes && !covered.has(id)).map(({ id }) => id);
  if (missing.length > 0) throw badDraft(`The draft leaves out ${listSome(missing)}.`);
}

/** The stories with the proposed dependencies, and the likely files in their notes. Done ones stay as they are. */
export function applyParallel(before: PrdStory[], draft: string): { stories: PrdStory[]; findings: Finding[] } {
  const findings = readJsonDraft(draftSchema, draft);
  refuseGaps(before, findings);
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const stories = before.map((story) => {
    const finding = story.passes ? undefined : byId.get(story.id);
    if (!finding) return story;
    return { ...story, dependsOn: [...new Set(finding.dependsOn)], notes: withFiles(story.notes, finding.files) };
  });
  const cycle = findCycle(new Map(stories.map(({ id, dependsOn }) => [id, dependsOn])));
  if (cycle) throw badDraft(describeCycle(cycle));
  return { stories, findings };
}

/** Files that two stories of one round both expect to change. */
export function findSharedFiles(rounds: string[][], findings: Finding[]): { path: string; ids: string[] }[] {
  const filesOf = new Map(findings.map(({ id, files }) => [id, new Set(files)]));
  return rounds.flatMap((round) => {
    const users = new Map<string, string[]>();
    for (const id of round) {
      for (const path of filesOf.get(id) ?? []) users.set(path, [...(users.get(path) ?? []), id]);
    }
    return [...users].filter(([, ids]) => ids.length > 1).map(([path, ids]) => ({ path, ids }));
  });
}
