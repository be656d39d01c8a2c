import {
  accessSync,
  constants,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** The result of a look at the disk, or null if what it looks for is missing or unreadable. */
export function ifPresent<Value>(look: () => Value): Value | null {
  try {
    return look();
  } catch {
    return null;
  }
}

export const realPath = (path: string) => ifPresent(() => realpathSync.native(path));
export const listFolder = (path: string) => ifPresent(() => readdirSync(path)) ?? [];
export const isFile = (path: string) => ifPresent(() => statSync(path).isFile()) ?? false;

/** Only for files that the worker wrote itself. */
export function readRecord<Value>(path: string): Value | null {
  return ifPresent(() => JSON.parse(readFileSync(path, "utf8")) as Value);
}

/** A crash leaves the old record or the new one, never half of one. */
export function writeRecord(path: string, value: unknown): void {
  writeFileSync(`${path}.new`, JSON.stringify(value));
  renameSync(`${path}.new`, path);
}

/** Also true for the folder itself. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

export function isProgram(path: string): boolean {
  return isFile(path) && ifPresent(() => accessSync(path, constants.X_OK)) !== null;
}

/** Relative entries are left out: inside a sandbox they would name what the agent wrote. */
export function pathEntries(searchPath = ""): string[] {
  return [...new Set(searchPath.split(delimiter).filter(isAbsolute))].map((entry) => join(entry, "."));
}

export function findProgram(name: string, searchPath: string | undefined): string | null {
  const candidates = isAbsolute(name) ? [name] : pathEntries(searchPath).map((entry) => join(entry, name));
  return candidates.find(isProgram) ?? null;
}
