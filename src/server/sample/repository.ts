import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Config } from "../config";
import { runGit } from "../hub/git";

const NAME = "split-bill";
export const SAMPLE_FOLDER = `sample-${NAME}`;
const IDENTITY = ["-c", "user.name=Ralph Fleet", "-c", "user.email=ralph-fleet@localhost"];

async function commitAll(folder: string): Promise<void> {
  const gitDir = join(folder, ".git");
  const git = (...args: string[]) => runGit(gitDir, args, { env: { GIT_WORK_TREE: folder } });
  await mkdir(gitDir);
  await git("init", "--initial-branch=main");
  await git("add", "--all");
  await git(...IDENTITY, "commit", "--message=Start the sample project");
}

/** The path of the sample's repository in the data folder, which is there whole or not at all. */
export async function ensureSampleRepository({ home, packageRoot }: Config): Promise<string> {
  const folder = join(home, SAMPLE_FOLDER);
  if (existsSync(folder)) return folder;
  const draft = await mkdtemp(`${folder}-`);
  try {
    await cp(join(packageRoot, "examples", NAME), draft, { recursive: true });
    await commitAll(draft);
    await rename(draft, folder);
  } catch (error) {
    // Another request was quicker.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}
