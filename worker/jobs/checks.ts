import { writeFileSync } from "node:fs";
import { type CheckResult, hasPassed, SETUP_CHECK_NAME } from "@/core/checks";
import { listSome } from "@/core/text";
import type { CheckSpec, ChecksJob } from "@/protocol/job";
import type { JobResult } from "@/protocol/job-result";
import { awaitForwardTurn } from "../network/forward-turn";
import { findRewrites, undoRewrites } from "../workspace/rewrites";
import type { JobContext } from "./context";
import { Evidence } from "./evidence";
import { runHook } from "./hooks";
import { prepare } from "./prepare";
import { runProjectCommand, toVerdict } from "./project-command";

type Context = JobContext<ChecksJob>;

/** The first check of a round that changed tracked files. */
interface Rewrite {
  position: number;
  summary: string;
}

const LEFT_FILES = 'cd "$WORK"; find tree home -cnewer check-started -print -quit || echo unreadable';

export async function runChecks(context: Context): Promise<JobResult> {
  const { job, workspace, log } = context;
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
  let rewrite: Rewrite | null = null;
  for (const [position, check] of job.checks.entries()) {
    const later = job.checks.slice(position + 1);
    const result = await runCheck(context, check, builders, evidence);
    results.push(result);
    const mayBeReplayed = later.some(({ retry }) => retry) && result.outcome !== "timeout";
    if (mayBeReplayed && (await workspace.shell.text(LEFT_FILES)) !== "") builders.push(check);
    if (rewrite || later.length === 0) continue;
    const paths = await findRewrites(workspace, job.submodules);
    if (paths.length > 0) rewrite = { position, summary: `${check.name} changed tracked files: ${listSome(paths)}.` };
  }
  if (rewrite) await proveAsCommitted(context, rewrite, results, builders, evidence);
  return { kind: "checks", checks: results };
}

/**
 * What passed after a formatter or a generator has not seen the commit, so it runs on that too. Both results count:
 * a check such as `git diff --exit-code` is there to see the rewritten files.
 */
async function proveAsCommitted(
  context: Context,
  rewrite: Rewrite,
  results: CheckResult[],
  builders: CheckSpec[],
  evidence: Evidence,
): Promise<void> {
  const { job, workspace, log } = context;
  const undo = () => undoRewrites(workspace, job.submodules);
  for (const [position, check] of job.checks.entries()) {
    const first = results[position];
    if (position <= rewrite.position || !first || !hasPassed(first)) continue;
    const why = `${rewrite.summary} This is ${check.name} on the files as they are committed.`;
    log.note(why);
    const earlier = builders.filter((builder) => job.checks.indexOf(builder) < position);
    const result = await runCheck(context, check, earlier, evidence, undo);
    if (!hasPassed(result))
      results[position] = { ...result, tail: `${result.tail.slice(-4_000)}\n${log.redact(why).slice(-2_000)}` };
  }
}

async function runCheck(
  context: Context,
  check: CheckSpec,
  builders: CheckSpec[],
  evidence: Evidence,
  beforeCommand?: () => Promise<void>,
): Promise<CheckResult> {
  const { workspace, log } = context;
  const firstLine = log.lineCount;
  const startedAt = performance.now();
  const files = new Map<string, CheckResult["files"][number]>();
  const attempt = async () => {
    await beforeCommand?.();
    writeFileSync(workspace.path("check-started"), "\n");
    const outcome = await runProjectCommand(context, "check", check);
    await evidence.collect(check.keep, files);
    return outcome;
  };
  log.note(`Check: ${check.name}`);
  const first = await attempt();
  let judged = toVerdict(first);
  if (first.exitCode !== 0 && check.retry && (await startOver(context, check, builders, beforeCommand))) {
    const second = await attempt();
    judged = second.exitCode === 0 ? { outcome: "flaky", exitCode: 0, tail: first.tail } : toVerdict(second);
  }
  return {
    name: check.name,
    command: check.command,
    advisory: check.advisory,
    ...judged,
    durationMs: msSince(startedAt),
    firstLine,
    lineCount: log.lineCount - firstLine,
    files: [...files.values()],
  };
}

/** Brings back the tree as the check first found it. Resolves to whether that worked. */
async function startOver(
  context: Context,
  check: CheckSpec,
  builders: CheckSpec[],
  beforeCommand?: () => Promise<void>,
): Promise<boolean> {
  const { workspace, log } = context;
  log.note(`${check.name} failed. It runs once more, on a clean tree.`);
  await workspace.clean();
  if (await prepare(context)) return false;
  for (const builder of builders) {
    log.note(`First ${builder.name} again, for the files that it leaves.`);
    await beforeCommand?.();
    await runProjectCommand(context, "check", builder);
  }
  return true;
}

const msSince = (start: number) => Math.round(performance.now() - start);
