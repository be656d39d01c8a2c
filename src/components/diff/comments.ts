import type { ChangedFile } from "@/server/diff/list-files";

export interface Comment {
  /** A comment belongs to one version of a file's diff, and so stays in place while other files change. */
  version: string;
  path: string;
  side: "old" | "new";
  line: number;
  code: string;
  text: string;
}

export type CommentPlace = Pick<Comment, "version" | "path" | "side" | "line">;

const QUOTED_CHARS = 200;

export function versionOf({ before, after }: ChangedFile): string {
  return `${before}..${after}`;
}

export function placeId({ version, path, side, line }: CommentPlace): string {
  return JSON.stringify([version, path, side, line]);
}

/** Each comment quotes its line, because the numbers will have moved by the time the agent reads it. */
export function toFollowUp(comments: readonly Comment[]): string {
  const items = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map(({ path, side, line, code, text }) => {
      const place = side === "new" ? `${path}:${line}` : `${path}, removed line ${line}`;
      return `${place}\n> ${code.trim().slice(0, QUOTED_CHARS)}\n\n${text.trim()}`;
    });
  return ["Address these review comments.", ...items].join("\n\n");
}
