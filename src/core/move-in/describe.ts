import { entriesOf, isSensitive, showBriefly, showValue, showWhole, spelledName } from "../config/spelling";
import { pluralise } from "../format";
import type { SettingsLayer } from "../settings";
import { shellWord } from "../shell";
import { fileOfMode } from "../workflow/prompt-modes";
import type { Takeover, Unused } from "./takeover";

export interface Line {
  name: string;
  value: string;
  /** The value that it takes the place of. */
  replaces?: string;
  from: string;
}

/** What a person is shown before they accept it. */
export interface TakeoverView {
  tools: string[];
  /** What will be executed, or opens the sandbox. */
  commands: Line[];
  others: Line[];
  unused: Unused[];
}

const countLines = (text: string) => pluralise(text.trimEnd().split("\n").length, "line");

export function describeTakeover(takeover: Takeover, current: SettingsLayer): TakeoverView {
  const [commands, others]: [Line[], Line[]] = [[], []];
  for (const [name, value] of entriesOf(takeover.settings)) {
    const earlier = current[name] ?? value;
    (isSensitive(name) ? commands : others).push({
      name: spelledName(name),
      value: name === "promptTemplate" ? countLines(String(value)) : showWhole(name, value),
      replaces: showValue(name, earlier) === showValue(name, value) ? undefined : showBriefly(name, earlier),
      from: takeover.origins[name] ?? "",
    });
  }
  for (const { name, agent, command, flags, from } of takeover.profiles) {
    commands.push({ name: `Profile ${name}`, value: command ?? [agent, ...flags].map(shellWord).join(" "), from });
  }
  const { template, workflows, prds, learnings, tasks, promptModes } = takeover;
  const add = (name: string, value: string, from: string) => others.push({ name, value, from });
  if (template) add("promptTemplate", countLines(template.text), template.path);
  for (const { id, path } of workflows) add("Workflow", id, path);
  for (const mode of promptModes)
    add("Workflow", `${mode}, read from the repository at each iteration`, fileOfMode(mode));
  for (const { name, storyCount, path, checks } of prds) {
    add("PRD", `${name}, ${pluralise(storyCount, "story")}`, path);
    if (checks.length > 0) commands.push({ name: "Checks of stories", value: checks.join("\n"), from: path });
  }
  for (const { text, path } of learnings) add("Learnings", countLines(text), path);
  for (const { name, phase, folder } of tasks) add("Task", `${name}, as a paused run in the phase ${phase}`, folder);
  return { tools: [...takeover.tools], commands, others, unused: takeover.unused };
}
