import { writeFileSync } from "node:fs";
import { type CheckResult, SETUP_CHECK_NAME } from "@/core/checks";
import type { CheckSpec, ChecksJob, JobResult } from "@/protocol/worker";
import { awaitForwardTurn } from "../network/forward-turn";
import type { JobContext } from "./context";
import { Evidence } from "./evidence";
import { runHook } from "./hooks";
import { prepare } from "./prepare";
import { runProjectCommand, toVerdict } from "./project-command";

type Context = JobContext<ChecksJob>;

const LEFT_FILES = 'cd "$WORK"; find tree home -cnewer check-started -print -quit || echo unreadable';

export async function runChecks(context: Context): Promise<JobResult> {
  const { job, log } = context;
  await awaitForwardTurn(context);
  const startedAt = performance.now();
  const setupFailure = await prepare(context);
  if (job.setup && setupFailure) {
    const setup = { name: SETUP_CHECK_NAME, command: job.setup.command, advisory: false };
    const measures = { durationMs: msSince(startedAt), firstLine: 0, lineCount: log.lineCount, files: [] };
    return { kind: "checks", checks: [{ ...setup, ...toVerdict(setupFailure), ...measures }] };
  }
  if (job.hook) return { kind: "checks", checks: await runHook(context, job.hook) };
  const evidence = new Evidence(context);
  const results: CheckResult[] = [];
  /** Earlier checks that left files, such as a build, which a later one may need. */
  const builders: CheckSpec[] = [];
  for (const [position, check] of job.checks.entries()) {
    const mayBeReplayed = job.checks.slice(position + 1).some((later) => later.retry);
    const { result, leftFiles } = await runCheck(context, check, builders, evidence);
    results.push(result);
    if (mayBeReplayed && result.outcome !== "timeout" && (await leftFiles())) builders.push(check);
  }
  return { kind: "checks", checks: results };
}

async function runCheck(context: Context, check: CheckSpec, builders: CheckSpec[], evidence: Evidence) {
  const { workspace, log } = context;
  const firstLine = log.lineCount;
  const startedAt = performance.now();
  const files = new Map<string, CheckResult["files"][number]>();
  const attempt = async () => {
    writeFileSync(workspace.path("check-started"), "\n");
    const outcome = await runProjectCommand(context, "check", check);
    await evidence.collect(check.keep, files);
    return outcome;
  };
  log.note(`Check: ${check.name}`);
  const first = await attempt();
  let judged = toVerdict(first);
  if (first.exitCode !== 0 && check.retry && (await startOver(context, check, builders))) {
    const second = await attempt();
    judged = second.exitCode === 0 ? { outcome: "flaky", exitCode: 0, tail: first.tail } : toVerdict(second);
  }
  const result: CheckResult = {
    name: check.name,
    command: check.command,
    advisory: check.advisory,
    ...judged,
    durationMs: msSince(startedAt),
    firstLine,
    lineCount: log.lineCount - firstLine,
    files: [...files.values()],
  };
  return { result, leftFiles: async () => (await workspace.shell.text(LEFT_FILES)) !== "" };
}

/** Brings back the tree as the check first found it. Resolves to whether that worked. */
async function startOver(context: Context, check: CheckSpec, builders: CheckSpec[]): Promise<boolean> {
  const { workspace, log } = context;
  log.note(`${check.name} failed. It runs once more, on a clean tree.`);
  await workspace.clean();
  if (await prepare(context)) return false;
  for (const builder of builders) {
    log.note(`First ${builder.name} again, for the files that it leaves.`);
    await runProjectCommand(context, "check", builder);
  }
  return true;
}

const msSince = (start: number) => Math.round(performance.now() - start);
