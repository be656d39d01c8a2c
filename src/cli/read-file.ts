import { readFileSync, statSync } from "node:fs";
import { messageOf } from "@/core/errors";
import { MAX_PRD_BYTES, TOO_LARGE } from "@/core/prd/limits";
import { errorCode } from "@/node/files";
import { badInput } from "./failures";

const CAUSES: Record<string, string | undefined> = {
  ENOENT: "There is no such file.",
  EISDIR: "It is a folder.",
  EACCES: "You may not read it.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "It is not UTF-8. Save it as that.",
};

/** Keeps a byte-order mark, so that the file reaches the run branch with every byte that it had. */
export function readTextFile(path: string): string {
  return explainReading(path, () => {
    if (statSync(path).size > MAX_PRD_BYTES) throw new Error(TOO_LARGE);
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  });
}

export function explainReading<Content>(path: string, read: () => Content): Content {
  try {
    return read();
  } catch (error) {
    throw badInput(`Cannot read ${path}: ${CAUSES[String(errorCode(error))] ?? messageOf(error)}`);
  }
}
