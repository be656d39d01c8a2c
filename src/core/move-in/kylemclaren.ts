import { parseDuration } from "../format";
import { HOOKS } from "../hooks/settings";
import { shellWord } from "../shell";
import { addAgent, chooseAgent, ourAgent, PROMPT_WORD, unknownAgent } from "./agents";
import { ConfigTable } from "./config-table";
import { firstFile, readAt, takeProgress } from "./files";
import { fromGoTemplate } from "./go-template";
import type { Source, Takeover } from "./takeover";
import { forOneStory } from "./whole-prd-prompt";

const NEVER_READ = "That tool never reads it either";
const REASONS = { stopOnFirstFailure: `${NEVER_READ}. The onFailure setting does this`, notifications: NEVER_READ };

const duration = (value: unknown) => parseDuration(String(value)) ?? String(value);

function takeCustomAgent(table: ConfigTable): void {
  const [words, flags] = [table.text("command")?.split(/\s+/), table.texts("flags")];
  const command = words && `${[...words, ...flags].map(shellWord).join(" ")} -p ${PROMPT_WORD}`;
  if (command) table.takeover.set("agentCommand", command, table.place("command"));
  else table.skip("type", "A custom agent needs a command");
}

function takeKnownAgent(table: ConfigTable, type: string | undefined): void {
  const { takeover } = table;
  if (table.text("command")) table.skip("command", 'It counts only with the type "custom"');
  const [agent, flags] = [ourAgent(type ?? "claude-code"), table.texts("flags")];
  if (!agent) {
    table.skip("type", unknownAgent(type ?? ""));
    table.skip("flags", "Their agent is not taken over");
  } else if (type !== undefined || flags.length > 0) {
    chooseAgent(takeover, addAgent(takeover, { name: agent, agent, flags }, table.place("flags")), table.place("type"));
  }
}

function takeAgent(table: ConfigTable): void {
  const type = table.text("type");
  if (type === "custom") takeCustomAgent(table);
  else takeKnownAgent(table, type);
  table.into("timeout", "iterationTimeoutMs", duration);
}

/** kylemclaren/ralph: ralph.yaml, and the PRD, prompt and progress file that it names. */
export async function takeKylemclaren(takeover: Takeover, source: Source): Promise<void> {
  const config = await firstFile(takeover, source, [
    "ralph.yaml",
    "ralph.yml",
    ".ralph/ralph.yaml",
    ".ralph/ralph.yml",
  ]);
  if (!config && !source.paths.includes(".ralph/prd.json")) return;
  takeover.tools.add("kylemclaren/ralph");
  let named: { path: string; place: string } | undefined;
  if (config) {
    await ConfigTable.read(takeover, config, REASONS, (top) => {
      takeAgent(top.table("agent"));
      const [loop, paths, hooks] = [top.table("loop"), top.table("paths"), top.table("hooks")];
      loop.into("maxIterations", "maxIterations");
      loop.into("sleepBetween", "delayMs", duration);
      paths.into("prd", "prdPath");
      paths.into("progress", "progressPath");
      const path = paths.text("prompt");
      named = path === undefined ? undefined : { path, place: paths.place("prompt") };
      hooks.into("enabled", "hooksEnabled");
      for (const [hook, name] of Object.entries(HOOKS)) {
        const commands = hooks.texts(hook);
        if (commands.length > 0) takeover.set(name, commands, hooks.place(hook));
      }
    });
  }
  await takeProgress(takeover, source, takeover.settings.progressPath ?? ".ralph/progress.txt");
  const prompt = await (named ? readAt(takeover, source, named) : firstFile(takeover, source, [".ralph/prompt.md"]));
  if (!prompt) return;
  await takeover.attempt(prompt.path, () =>
    takeover.useTemplate({ path: prompt.path, text: forOneStory(fromGoTemplate(prompt.text)) }),
  );
}
