import { keepStart, oneLine } from "../text";

/** It has no width, and no forge reads across it. */
const JOINER = "\u2060";

const REFERENCE_START = /@(?=\S)|[#!](?=\d)|\bGH-(?=\d)|:(?=\/\/)|&(?=#?\w{1,32};)/gi;
/** GitLab also closes "ABC-1" in a tracker of its own. */
const CLOSING_WORD = /\b(?=(?:clos|fix|resolv|implement|reopen)\w{0,4}:?\s{1,9}(?:issues?\s{1,9})?\S{0,200}\d)\w/gi;

/**
 * Text that reads the same, but in which a forge finds no mention, no link to an issue and no order to close one.
 * A code span would not do: commit messages have none, and GitLab looks for closing words in the raw text.
 */
export function defuse(text: string): string {
  return text.replace(REFERENCE_START, `$&${JOINER}`).replace(CLOSING_WORD, `$&${JOINER}`);
}

export const undoDefuse = (text: string) => text.replaceAll(JOINER, "");

/** For a line of Markdown, or a table's cell, but not the start of either: GitLab obeys "/merge" there. */
export function inertMarkdown(text: string, maxBytes = 300): string {
  // "www." would become a link, and GitLab reads "%", "$" and "~" as references too.
  return defuse(keepStart(oneLine(text), maxBytes))
    .replace(/\bwww(?=\.)/gi, `$&${JOINER}`)
    .replace(/[\\`*_[\]<>|~$%]/g, "\\$&");
}
