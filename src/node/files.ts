import { closeSync, openSync, readFileSync, readSync, renameSync, writeFileSync } from "node:fs";

/** The `code` of a system error, such as "ENOENT". */
export function errorCode(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

export function readIfPresent(path: string): string | null {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return null;
    throw error;
  }
}

/** For the owner's eyes only. A reader, or a crash, sees the whole of the old text or the whole of the new. */
export function writePrivateFile(path: string, text: string): void {
  const draft = `${path}.${process.pid}.new`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, path);
}

/** A file's first bytes. Those past its end are zero. */
export function readStart(path: string, bytes: number): Buffer {
  const [file, start] = [openSync(path, "r"), Buffer.alloc(bytes)];
  try {
    readSync(file, start);
    return start;
  } finally {
    closeSync(file);
  }
}
