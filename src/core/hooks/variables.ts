import { countStories } from "../engine/predicates";
import type { RunState } from "../engine/state";
import { HOOKS, type HookName } from "./settings";

/** The commands that a hook has in this run. `--once` runs only onIteration. */
export function hookCommands({ settings, once }: RunState, hook: HookName): string[] {
  return settings.hooksEnabled && (!once || hook === "onIteration") ? settings[HOOKS[hook]] : [];
}

/** For the hooks that are jobs of their own. onIteration gets its agent's variables. */
export function hookVariables(run: RunState, hook: HookName): Record<string, string> {
  const first = run.stories.find(({ status }) => status === "pending");
  const own = {
    onStart: { RALPH_ITERATION: 0, RALPH_STORY_ID: first?.definition.id ?? "" },
    onIteration: {},
    onComplete: { RALPH_ITERATIONS: run.iterations, RALPH_STORIES_COMPLETED: countStories(run.stories).done },
    onFailure: { RALPH_ITERATION: run.iterations, RALPH_FAILURE_REASON: run.hooks.failure ?? "" },
  }[hook];
  const all = { RALPH_HOOK: hook, RALPH_RUN_ID: run.id, ...own };
  return Object.fromEntries(Object.entries(all).map(([name, value]) => [name, String(value)]));
}
