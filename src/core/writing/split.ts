import { z } from "zod";
import { isMadeUpId, madeUpId } from "../prd/made-up-ids";
import type { PrdStory } from "../prd/types";
import { oneLine } from "../text";
import { badDraft, readJsonDraft } from "./json-draft";
import { declaresDependencies } from "./saving";

const line = z.string().transform(oneLine).pipe(z.string().min(1));

const draftSchema = z
  .array(
    z.object({
      title: line,
      description: z.string().trim().default(""),
      acceptanceCriteria: z.array(line).min(1),
      /** Earlier parts, counted from 1. */
      after: z.array(z.number().int().min(1)).default([]),
    }),
  )
  .min(2)
  .max(12);

/** US-003 becomes US-003a, US-003b and so on, past any that exist. In a file without ids, titles give them. */
function freeIds(id: string, stories: PrdStory[], titles: string[]): string[] {
  if (isMadeUpId(id)) return titles.map(madeUpId);
  const count = titles.length;
  const taken = new Set(stories.map((story) => story.id.toLowerCase()));
  const ids = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => id + letter);
  const free = ids.filter((each) => !taken.has(each.toLowerCase())).slice(0, count);
  if (free.length < count) throw badDraft(`There are not ${count} free ids from ${id}a to ${id}z.`);
  return free;
}

/** The stories with the parts in the place of the one that is split. What waited for it waits for all of it. */
export function applySplit(before: PrdStory[], id: string, draft: string): { stories: PrdStory[]; parts: string[] } {
  const whole = before.find((story) => story.id === id);
  if (!whole) throw badDraft(`The PRD no longer has ${id}.`);
  const drafted = readJsonDraft(draftSchema, draft);
  const ids = freeIds(
    id,
    before,
    drafted.map(({ title }) => title),
  );
  // A first dependency would turn a PRD that runs in its order into a graph in which everything else starts at once.
  const isGraph = declaresDependencies(before);
  const parts = drafted.map(({ after, ...text }, index): PrdStory => {
    if (after.some((number) => number > index)) throw badDraft(`Part ${index + 1} can only come after earlier parts.`);
    // The story's own checks pass only once all of it is there.
    const checks = index === drafted.length - 1 ? whole.checks : [];
    const earlier = ids.slice(0, index).filter((_, place) => checks.length > 0 || after.includes(place + 1));
    const dependsOn = !isGraph ? [] : earlier.length > 0 ? earlier : whole.dependsOn;
    return { ...whole, ...text, id: ids[index] as string, passes: false, dependsOn, checks };
  });
  const last = ids.filter((part) => !parts.some(({ dependsOn }) => dependsOn.includes(part)));
  const stories = before.flatMap((story) => {
    if (story === whole) return parts;
    if (!story.dependsOn.includes(id)) return story;
    return { ...story, dependsOn: story.dependsOn.flatMap((needed) => (needed === id ? last : needed)) };
  });
  return { stories, parts: ids };
}
