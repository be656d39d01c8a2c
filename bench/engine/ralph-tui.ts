import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git, startProgram, writeFiles } from "../../tests/support";
import { watchMemory } from "./memory";
import { readTimes, repositoryFor, type Workload } from "./workloads";

export const PEER_VERSION = "0.11.0";
const FOLDER = join(tmpdir(), "ralph-fleet-bench-peer");
const BUN = join(FOLDER, "node_modules", ".bin", "bun");
const ENTRY = join(FOLDER, "node_modules", ".bin", "ralph-tui");

export function installPeer(): void {
  if (existsSync(ENTRY)) return;
  writeFiles(FOLDER, { "package.json": "{}\n" });
  execFileSync("npm", ["install", "bun", `ralph-tui@${PEER_VERSION}`], { cwd: FOLDER, stdio: ["ignore", 2, 2] });
}

/** Runs ralph-tui with no network. Tuned, it has no delay between iterations. */
export async function runPeer(agentPath: string, workload: Workload, { tuned = true } = {}) {
  const repository = repositoryFor(workload);
  const config = [
    'configVersion = "2.1"',
    "autoCommit = true",
    "maxIterations = 0",
    ...(tuned ? ["iterationDelay = 0"] : []),
    'agent = "claude"',
    `command = ${JSON.stringify(agentPath)}`,
    'tracker = "json"',
  ];
  writeFiles(repository, { ".ralph-tui/config.toml": `${config.join("\n")}\n` });
  const mode = workload.parallel > 1 ? ["--parallel", String(workload.parallel)] : ["--serial"];
  const args = [
    "--user",
    "--map-current-user",
    "--net",
    BUN,
    ENTRY,
    "run",
    "--prd",
    "prd.json",
    "--headless",
    "--no-setup",
    "--no-notify",
  ];

  const started = performance.now();
  const { child, finished } = startProgram("unshare", [...args, ...mode], { cwd: repository });
  const memory = watchMemory([child.pid ?? 0]);
  const { code, stdout, stderr } = await finished;
  const seconds = (performance.now() - started) / 1_000;
  const { peak } = memory.stop();
  if (code !== 0) throw new Error(`ralph-tui exited with ${code}:\n${stdout.slice(-2_000)}${stderr.slice(-2_000)}`);
  const branch = git(repository, "for-each-ref", "--format=%(refname)", "refs/heads/ralph-session") || "HEAD";
  return { seconds, megabytes: peak, times: readTimes(repository, branch, workload) };
}
