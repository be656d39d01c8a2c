import { Refusal } from "./refusal";

export const MAX_PRD_BYTES = 10 * 1024 * 1024;
export const MAX_STORIES = 10_000;
const MAX_DEPTH = 64;
export const MAX_ID_LENGTH = 200;
/** JSON values, or Markdown lines and blocks. Bounds the memory that a small file of tiny parts can take. */
const MAX_PARTS = 2_000_000;

export const TOO_LARGE = "The file is larger than 10 MB. Split it into several PRDs.";

/** Postgres stores neither NUL nor half of a surrogate pair. */
export const UNSTORABLE = /[\0\p{Cs}]/u;

export function limitStories(stories: { offset: number }[]): void {
  const excess = stories[MAX_STORIES];
  if (excess) throw new Refusal(excess.offset, "The file has more than 10,000 stories. Split it into several PRDs.");
}

export function limitStructure(offset: number, depth: number, parts: number): void {
  if (depth > MAX_DEPTH) throw new Refusal(offset, `The file is nested more than ${MAX_DEPTH} levels deep.`);
  if (parts > MAX_PARTS) throw new Refusal(offset, "The file has more than 2,000,000 values or blocks.");
}
