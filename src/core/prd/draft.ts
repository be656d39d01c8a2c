import type { PrdStory } from "./types";

export interface Located<Value> {
  value: Value;
  offset: number;
}

/** A stretch of the file that says whether a story is done, and what it reads as in either state. */
export interface Mark {
  offset: number;
  length: number;
  done: string;
  open: string;
}

/** A story as its format gave it, before the checks that all formats share. */
export interface DraftStory extends Omit<PrdStory, "priority" | "dependsOn" | "checks"> {
  offset: number;
  /** The number of its phase, where the file has phases that follow one another. */
  stage: number;
  priority: number | null;
  dependsOn: Located<string>[];
  blocks: Located<string>[];
  checks: Located<unknown>[];
  marks: Mark[];
}

export interface Draft {
  name: string;
  description: string;
  branchName: string;
  stories: DraftStory[];
}

export function draftStory(story: Pick<DraftStory, "id" | "title" | "offset"> & Partial<DraftStory>): DraftStory {
  return {
    description: "",
    acceptanceCriteria: [],
    stage: 0,
    priority: null,
    passes: false,
    dependsOn: [],
    blocks: [],
    notes: "",
    labels: [],
    checks: [],
    marks: [],
    ...story,
  };
}
