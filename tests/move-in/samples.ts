import { prdOf } from "../engine/scenario";

const RALPH_YAML = `agent:
  type: custom
  command: sh agent.sh
  flags: ["--mode", "two words"]
  timeout: 1h30m
loop:
  maxIterations: 25
  sleepBetween: 10ms
  stopOnFirstFailure: true
paths:
  prd: work/stories.json
  progress: work/log.txt
  prompt: work/prompt.md
hooks:
  enabled: true
  onStart: ["echo starting", "echo started"]
notifications:
  webhook: https://hooks.example/hidden-value
`;

export const KYLEMCLAREN = {
  "ralph.yaml": RALPH_YAML,
  "agent.sh": `printf '%s\\n' "$2" "$4" > seen.txt; echo '<promise>COMPLETE</promise>'\n`,
  "work/stories.json": prdOf([{ id: "US-001", acceptanceCriteria: ["One", "Two"] }]),
  "work/log.txt": "## Codebase Patterns\n- Money is in cents\n\n## 2026-01-01 - US-000\n- Done\n---\n",
  "work/prompt.md":
    "{{.PendingCount}} left.\n{{with .NextStory}}Do {{.ID}}:{{range .AcceptanceCriteria}} [{{.}}]{{end}}{{end}}\n",
};

export const TUI_TOML = `configVersion = "2.1"
maxIterations = 0
iterationDelay = 500
defaultAgent = "fast"
fallbackAgents = ["github-copilot", "kimi"]
autoCommit = true

[[agents]]
name = "fast"
plugin = "claude"
defaultFlags = ["--max-turns", "9"]
timeout = 60000
options = { model = "haiku", skipPermissions = true }

[trackerOptions]
path = "./plans/next.json"
apiKey = "hidden-value"

[errorHandling]
strategy = "abort"
maxRetries = 1

[parallel]
mode = "always"
maxWorkers = 4

[sandbox]
enabled = false
network = true
`;

export const CLI_TOML = `default_agent = "codex"
agent = "mine"
max_iterations = 12

[theme]
accent_color = "cyan"

[[agents]]
id = "mine"
name = "Mine"
[agents.non_interactive]
program = "printf"
args = ["%s|", "it's {mode}", "{prompt}"]
prompt_input = "argv"
env = { LEVEL = "a b", API_KEY = "hidden-value" }
[agents.interactive]
program = "mine"
`;

export const workflowOf = (id) => `version: 1
workflow_id: ${id}
title: Tidy up
entrypoint: main
prompts:
  main: { title: Tidy, is_interactive: false, fallback-route: no-route-ok, prompt: Tidy up. }
`;

export const taskOf = (name, phase, documents = {}) => ({
  [`.ralph/tasks/${name}/state.json`]: JSON.stringify({ name, phase, prompt: `Build ${name}`, totalIterations: 4 }),
  ...Object.fromEntries(Object.entries(documents).map(([file, text]) => [`.ralph/tasks/${name}/${file}`, text])),
});
