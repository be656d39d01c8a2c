import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Config } from "../config";

const NAME = "split-bill";

function git(cwd: string, ...args: string[]) {
  const identity = ["-c", "user.name=Ralph Fleet", "-c", "user.email=ralph-fleet@localhost"];
  // Without the user's git configuration, whose hooks or signing could stop the commit.
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  return promisify(execFile)("git", [...identity, ...args], { cwd, env });
}

/** The path of the sample's repository in the data folder, which is there whole or not at all. */
export async function ensureSampleRepository({ home, packageRoot }: Config): Promise<string> {
  const folder = join(home, `sample-${NAME}`);
  if (existsSync(folder)) return folder;
  const draft = await mkdtemp(`${folder}-`);
  try {
    await cp(join(packageRoot, "examples", NAME), draft, { recursive: true });
    await git(draft, "init", "--initial-branch=main");
    await git(draft, "add", "--all");
    await git(draft, "commit", "--message=Start the sample project");
    await rename(draft, folder);
  } catch (error) {
    // Another request was quicker.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}
