import { countStories } from "../engine/predicates";
import { keepStart } from "../text";
import { isTrackerPath } from "../tracker/naming";
import type { PromptInput } from "./render";

const MAX_PRD_BYTES = 100_000;

/** The names that templates written for ralph-tui use, beyond those that the built-in prompt shares with them. */
export function commonValues({ run, story, prd, agent: chosen }: PromptInput, learnings: string[]) {
  const { key, definition } = story;
  const { title, description, acceptanceCriteria, priority, labels, dependsOn, notes } = definition;
  const blocks = run.stories.filter((other) => other.definition.dependsOn.includes(key)).map((other) => other.key);
  const agent = chosen ?? { name: run.settings.agent ?? "", model: run.settings.model };
  const now = new Date().toISOString();
  const [type, status, cwd, model] = ["story", "in_progress", "/workspace", agent.model ?? ""];
  const about = {
    name: prd.name,
    description: prd.description,
    content: keepStart(prd.text ?? "", MAX_PRD_BYTES),
    completedCount: countStories(run.stories).done,
    totalCount: run.stories.length,
  };
  const isBeads = /\.jsonl$/i.test(definition.prdPath ?? "") || isTrackerPath(definition.prdPath, "beads");
  const trackerName = isBeads ? "beads" : "json";
  return {
    ...{ type, status, cwd, model, trackerName },
    acceptanceCriteria: acceptanceCriteria.map((criterion) => `- [ ] ${criterion}`).join("\n"),
    // As text, so that `{{#if priority}}` holds for 0.
    priority: String(priority),
    labels: labels.join(", "),
    dependsOn: dependsOn.join(", "),
    blocks: blocks.join(", "),
    epicId: "",
    epicTitle: "",
    agentName: agent.name,
    beadsDbPath: ".beads/beads.db",
    currentDate: now.slice(0, 10),
    currentTimestamp: now,
    prdContent: about.content,
    prdCompletedCount: String(about.completedCount),
    prdPendingCount: String(about.totalCount - about.completedCount),
    prdTotalCount: String(about.totalCount),
    recentProgress: learnings.join("\n"),
    codebasePatterns: learnings.join("\n"),
    selectionReason: "It comes first among the stories whose dependencies are done.",
    task: {
      id: key,
      title,
      description,
      type,
      status,
      priority,
      labels,
      dependsOn,
      blocks,
      metadata: { acceptanceCriteria, notes },
    },
    config: {
      model,
      cwd,
      maxIterations: run.settings.maxIterations,
      agent: { name: agent.name, plugin: agent.name },
      tracker: { name: trackerName, plugin: trackerName },
    },
    prd: about,
    epic: { id: "", title: "", description: "" },
  };
}
