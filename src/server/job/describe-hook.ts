import type { RunState } from "@/core/engine/state";
import type { HookName } from "@/core/hooks/settings";
import { hookCommands, hookVariables } from "@/core/hooks/variables";
import type { HookSpec } from "@/protocol/job";

/** Undefined for a hook that has no commands. */
export function describeHook(
  run: RunState,
  name: HookName,
  variables: HookSpec["variables"] = {},
): HookSpec | undefined {
  const commands = hookCommands(run, name);
  if (commands.length === 0) return undefined;
  const timeoutMs = run.settings.checkTimeoutMs;
  return { name, commands, variables: { ...variables, ...hookVariables(run, name) }, timeoutMs };
}
