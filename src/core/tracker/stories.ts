import { UserError } from "../errors";
import { exportJson } from "../prd/export";
import type { PrdFile, PrdStory } from "../prd/types";
import { oneLine, storableDeep } from "../text";
import { nameTrackerPrd } from "./naming";
import type { TrackerQuery } from "./query";

/** It has no checks: nothing that is written in a tracker becomes a command. */
export type TrackedStory = Omit<PrdStory, "checks" | "passes">;

export interface Backlog {
  description: string;
  stories: TrackedStory[];
  /** What was left out, and why. */
  notices: string[];
}

/** It refuses a start, but is an ordinary answer to a refresh. */
export class NothingOpen extends UserError {
  constructor(
    name: string,
    readonly notices: string[],
  ) {
    super("bad_input", [`${name}: nothing that is open matches.`, ...notices].join(" "));
  }
}

export function hasOneOf(wanted: string[], labels: string[]): boolean {
  const own = new Set(labels.map((label) => label.toLowerCase()));
  return wanted.length === 0 || wanted.some((label) => own.has(label.toLowerCase()));
}

export function toPrdFile(query: TrackerQuery, { description, stories, notices }: Backlog): PrdFile {
  const { name, path } = nameTrackerPrd(query);
  if (stories.length === 0) throw new NothingOpen(name, notices);
  const open = stories.map((story) => ({
    ...story,
    title: oneLine(story.title) || story.id,
    passes: false,
    checks: [],
  }));
  return { path, text: exportJson(storableDeep({ name, description, branchName: null, stories: open })) };
}
