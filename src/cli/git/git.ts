import { execFile } from "node:child_process";
import { errorCode } from "@/node/files";
import { badInput } from "../failures";

export type GitConfig = [key: string, value: string][];

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** None of the user's hooks and helpers runs, and nothing is tidied up in their repository. */
const QUIET_CONFIG: GitConfig = [
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
];

/** Configuration travels in the environment, since arguments are visible to other users. */
export function tryGit(cwd: string, args: string[], config: GitConfig = []): Promise<GitResult> {
  // Without optional locks, `git status` does not rewrite the index.
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    LC_ALL: "C",
    no_proxy: "*",
  };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of [...QUIET_CONFIG, ...config]) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count}`] = value;
    env.GIT_CONFIG_COUNT = String(++count);
  }
  return new Promise((resolve, reject) => {
    execFile("git", args, { cwd, env, maxBuffer: Number.POSITIVE_INFINITY }, (error, stdout, stderr) => {
      if (errorCode(error) === "ENOENT") reject(badInput("git is not installed, or not on the PATH."));
      else resolve({ ok: !error, stdout: stdout.replace(/\n$/, ""), stderr: stderr.trim() });
    });
  });
}

export async function git(cwd: string, args: string[], config?: GitConfig): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, config);
  if (!ok) throw new Error(`git ${args[0]} failed: ${stderr}`);
  return stdout;
}

export async function contains(root: string, commit: string, ancestor: string): Promise<boolean> {
  return commit === ancestor || (await tryGit(root, ["merge-base", "--is-ancestor", ancestor, commit])).ok;
}
