import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./temporary";

const SETTINGS = ["-c", "safe.directory=*", "-c", "user.name=Test", "-c", "user.email=test@example.com"];

/** Returns the trimmed output, and throws if git fails. */
export function git(cwd: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_TERMINAL_PROMPT: "0" };
  return execFileSync("git", [...SETTINGS, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

/** A file that starts with "#!" is made executable. */
export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** The path of a new repository with these files in one commit on `main`. */
export function makeRepository(files: Record<string, string> = {}): string {
  const folder = temporaryFolder("repository");
  writeFiles(folder, files);
  git(folder, "init", "--initial-branch=main");
  git(folder, "add", "--all");
  git(folder, "commit", "--allow-empty", "--message=Start");
  return folder;
}
