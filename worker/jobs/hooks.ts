import type { CheckResult } from "@/core/checks";
import type { HookSpec } from "@/protocol/job";
import type { JobContext } from "./context";
import { runProjectCommand, toVerdict } from "./project-command";

/** Runs a hook's commands in order, up to the first that fails. */
export async function runHook(context: JobContext, hook: HookSpec): Promise<CheckResult[]> {
  const { log } = context;
  const results: CheckResult[] = [];
  for (const command of hook.commands) {
    const [firstLine, startedAt] = [log.lineCount, performance.now()];
    log.note(`Hook ${hook.name}: ${command}`);
    const outcome = await runProjectCommand(context, "check", { ...hook, command });
    const durationMs = Math.round(performance.now() - startedAt);
    const lines = { firstLine, lineCount: log.lineCount - firstLine };
    results.push({ name: command, command, advisory: false, ...toVerdict(outcome), durationMs, ...lines, files: [] });
    if (outcome.exitCode !== 0) break;
  }
  return results;
}
