import type { z } from "zod";
import { type StoryChange, storyChangesSchema } from "@/core/prd/edit/changes";
import { noSuchStory } from "@/core/prd/edit/plan";
import { storyFinder } from "@/core/prd/graph";
import type { PrdStory } from "@/core/prd/types";
import type { StoryStatus } from "@/core/statuses";
import { badInput } from "../failures";
import type { StoryPlaceFlags } from "../program/prd-commands";

export type PlacedStory = PrdStory & { status: StoryStatus };

/** Where the `story` commands work: a file, or the stored PRD of a run. */
export interface Place {
  name: string;
  read(): PlacedStory[];
  /** Gives the stories as they are afterwards. */
  change(changes: StoryChange[]): Promise<PlacedStory[]>;
}

/** `mayCreate`: the file need not exist, nor have a story yet. */
export async function openPlace({ prd, run }: StoryPlaceFlags, { mayCreate = false } = {}): Promise<Place> {
  if (run === undefined) return (await import("./file-place")).openFile(prd, mayCreate);
  return (await import("./run-place")).openRun(run, prd);
}

export const withOwnStatus = (story: PrdStory): PlacedStory => ({
  ...story,
  status: story.passes ? "done" : "pending",
});

/** As people type it: in any case, or by its number alone. */
export function findStory(stories: PlacedStory[], id: string): PlacedStory {
  const story = storyFinder(stories)(id);
  if (!story) throw noSuchStory(id, stories);
  return story;
}

export function checked(changes: z.input<typeof storyChangesSchema>): StoryChange[] {
  const { data, error } = storyChangesSchema.safeParse(changes);
  if (data) return data;
  throw badInput(error.issues.map(({ path, message }) => `${String(path[2] ?? "id")}: ${message}`).join("; "));
}
