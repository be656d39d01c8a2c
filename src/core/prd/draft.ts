import type { JsonNode } from "./json/tree";
import type { Line } from "./markdown/lines";
import type { Row } from "./markdown/tables";
import type { StoryField } from "./spellings";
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

export interface JsonSource {
  kind: "json";
  node: JsonNode;
  /** The array or map that it is an entry of. */
  list: JsonNode;
  /** Where the entry starts: at its key, in a map. */
  start: number;
}

/** A heading or a checklist's item, with what stands below it. */
export interface BlockSource {
  kind: "section" | "item";
  /** An item's text may be wrapped over several lines. */
  head: [Line, ...Line[]];
  body: Line[];
  fields: Partial<Record<StoryField, Line[]>>;
}

export interface RowSource extends Row {
  kind: "row";
}

/** Where a story stands in its file, for those who edit it there. */
export type Source = JsonSource | BlockSource | RowSource;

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
  source: Source;
}

export interface Draft {
  name: string;
  description: string;
  branchName: string;
  stories: DraftStory[];
}

export function draftStory(
  story: Pick<DraftStory, "id" | "title" | "offset" | "source"> & Partial<DraftStory>,
): DraftStory {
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
