import { stringify } from "yaml";

/** A workflow's text. Each step is `[fallback, prompt, more keys]`; the first is the entry point. */
export function yamlOf(steps, fields = {}) {
  const prompts = Object.entries(steps).map(([id, [fallback, prompt = "Work.", more]]) => [
    id,
    { title: id, is_interactive: false, "fallback-route": fallback, prompt, ...more },
  ]);
  const head = { version: 1, workflow_id: "own", title: "Own", entrypoint: prompts[0][0] };
  return stringify({ ...head, prompts: Object.fromEntries(prompts), ...fields });
}

export const ANY_REQUEST = { request: { runtime: { argv: true, stdin: true, file_flag: true } } };

/** A shell agent with a script for each step. */
export function byStep(scripts) {
  const cases = Object.entries(scripts).map(([step, script]) => `${step}) ${script} ;;`);
  return `prompt=$(cat); emit() { $RALPH_BIN emit "$@"; }\ncase $RALPH_PROMPT_NAME in\n${cases.join("\n")}\n*) exit 9 ;;\nesac`;
}

/** Ticks a file's first open box. */
export const tick = (file) => `sed -i '0,/- \\[ \\]/s//- [x]/' ${file}`;

export const PHASES_AGENT = byStep({
  research: "echo '# Findings' > RESEARCH.md",
  plan: String.raw`echo '# The approach' > PLAN.md; printf '## Section 1 — Words\n\n- [ ] one\n\n## Section 2 — More\n\n- [ ] two\n' > PROGRESS.md`,
  exec: `echo work >> work.txt; sed -i 's/⚠️ //' PROGRESS.md; ${tick("PROGRESS.md")}`,
  review: "grep -q typo PROGRESS.md || echo '- [x] ⚠️ a typo' >> PROGRESS.md",
});
