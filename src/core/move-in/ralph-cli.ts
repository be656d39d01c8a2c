import { looksSecret } from "../secrets/looks-secret";
import { shellWord } from "../shell";
import { addAgent, chooseAgent, ourAgent, PROMPT_WORD, unknownAgent } from "./agents";
import { ConfigTable } from "./config-table";
import type { FoundFile, Takeover } from "./takeover";

const REASONS = {
  theme: "The dashboard has themes of its own",
  editor_override: "Commands use VISUAL or EDITOR",
  interactive: "Interactive steps are a chat, with the same agent",
  session_timeout_secs: "The iterationTimeout setting does this",
  idle_timeout_secs: "The idleTimeout setting does this",
};

const PLACEHOLDERS = new Map([
  ["{prompt}", PROMPT_WORD],
  ["{prompt_file}", '"$RALPH_PROMPT_FILE"'],
  ["{prompt_path}", '"$RALPH_PROMPT_PATH"'],
  ["{prompt_name}", '"$RALPH_PROMPT_NAME"'],
  ["{project_dir}", '"$PWD"'],
  ["{run_dir}", '"$RALPH_RUN_DIR"'],
  ["{mode}", '"$RALPH_MODE"'],
]);
const PLACEHOLDER = /(\{[a-z_]+\})/;

/** One argument as one word of a shell, in which a placeholder's text can never be read as code. */
function toWord(argument: string): string {
  const pieces = argument.split(PLACEHOLDER).filter(Boolean);
  return pieces.map((piece) => PLACEHOLDERS.get(piece) ?? shellWord(piece)).join("") || "''";
}

/** The same for a script, where a placeholder may stand between quotes. */
function toScript(script: string): string {
  let quote = "";
  return script.replace(/\{[a-z_]+\}|\\.|["']/gs, (piece) => {
    if (piece === quote) quote = "";
    else if (quote === "" && /^["']$/.test(piece)) quote = piece;
    const word = PLACEHOLDERS.get(piece);
    return word ? quote + word + quote : piece;
  });
}

function toCommand(runner: ConfigTable): string | null {
  const env = runner.table("env");
  const assignments = env.keys().flatMap((name) => {
    const value = String(env.peek(name));
    if (/^[A-Za-z_]\w*$/.test(name) && !looksSecret(name, value)) return [`${name}=${toWord(env.text(name) ?? value)}`];
    env.skip(name, "It looks like a secret. Add it to the project's variables");
    return [];
  });
  const [input, variable] = [runner.text("prompt_input"), runner.text("prompt_env_var") ?? "PROMPT"];
  if (input === "env" && /^[A-Za-z_]\w*$/.test(variable)) assignments.push(`${variable}=${PROMPT_WORD}`);
  const isShell = runner.text("mode") === "shell";
  const start = runner.text(isShell ? "command" : "program");
  if (start === undefined) return null;
  const command = isShell ? toScript(start) : [start, ...runner.texts("args")].map(toWord).join(" ");
  return [...assignments.map((assignment) => `export ${assignment}`), command].join("; ");
}

/** Answers with the name under which each of the file's agents can be chosen here. */
function takeAgents(top: ConfigTable): Map<string, string> {
  const names = new Map<string, string>();
  for (const entry of top.tables("agents")) {
    const id = String(entry.peek("id") ?? "");
    if (ourAgent(id) && entry.peek("builtin") !== false) {
      entry.skipAll(`Ralph Fleet starts ${id} in its own way`);
      continue;
    }
    const command = toCommand(entry.table(entry.peek("runner") ? "runner" : "non_interactive"));
    if (!command || !entry.text("id")) entry.skipAll("It needs an id, and a runner with a program or a command");
    else names.set(id, addAgent(top.takeover, { name: id, agent: "command", command }, entry.place("id")));
  }
  return names;
}

/** ralph-cli: a project's .ralph/config.toml, or a person's own. */
export function takeRalphCli(takeover: Takeover, config: FoundFile): Promise<void> {
  takeover.tools.add("ralph-cli");
  return ConfigTable.read(takeover, config, REASONS, (top) => {
    top.into("max_iterations", "maxIterations");
    const custom = takeAgents(top);
    for (const key of ["agent", "default_agent"]) {
      const id = top.text(key);
      const name = id && (custom.get(id) ?? ourAgent(id));
      if (name) chooseAgent(takeover, name, top.place(key));
      else if (id) top.skip(key, unknownAgent(id));
    }
  });
}
