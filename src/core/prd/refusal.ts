import { UserError } from "../errors";
import type { PrdFile } from "./types";

/** Thrown by the readers, which know the offset but not the file. */
export class Refusal extends Error {
  constructor(
    readonly offset: number,
    cause: string,
  ) {
    super(cause);
  }
}

export function placeOf(text: string, offset: number): { line: number; column: number } {
  const lines = text
    .slice(0, offset)
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1) ?? "").length + 1 };
}

/** Turns a refusal into an error that names the file, the line and the column. */
export function explainRefusal<Result>(file: PrdFile, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { line, column } = placeOf(file.text, error.offset);
    throw new UserError("bad_input", `${file.path}, line ${line}, column ${column}: ${error.message}`);
  }
}

/** For a value from the file inside a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}
