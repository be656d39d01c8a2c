import type { Prd } from "../prd/types";
import { paragraphs } from "../prd/values";
import { keepStart } from "../text";

const LOWEST_PRIORITY = 4;
const MAX_TITLE_BYTES = 500;

/** A bead that has no id yet. `key` is what the others call it. */
export interface NewBead {
  key: string;
  title: string;
  type: "epic" | "task";
  description: string;
  criteria: string;
  priority: number;
  labels: string[];
  isClosed: boolean;
  blockedBy: string[];
}

const list = (lines: string[]) => lines.map((line) => `- ${line.replace(/\s*\n\s*/g, " ")}`).join("\n");

/** An epic, and a task for each story. Beads has five priorities, so the PRD's are ranked from 1 to 4. */
export function toBeads({ name, description, stories }: Prd, labels: string[]): { epic: NewBead; tasks: NewBead[] } {
  const priorities = [...new Set(stories.map(({ priority }) => priority))].sort((a, b) => a - b);
  const ranks = new Map(priorities.map((priority, index) => [priority, Math.min(index + 1, LOWEST_PRIORITY)]));
  const blank = { criteria: "", priority: 1, labels, isClosed: false, blockedBy: [] };
  const tasks = stories
    .toSorted((a, b) => a.priority - b.priority)
    .map(
      (story): NewBead => ({
        key: story.id,
        title: keepStart(story.title, MAX_TITLE_BYTES),
        type: "task",
        description: paragraphs([story.description, story.notes]),
        criteria: list([...story.acceptanceCriteria, ...story.checks.map(({ command }) => `\`${command}\` passes`)]),
        priority: ranks.get(story.priority) ?? LOWEST_PRIORITY,
        labels: [...new Set([...labels, ...story.labels])],
        isClosed: story.passes,
        blockedBy: story.dependsOn,
      }),
    );
  return { epic: { ...blank, key: "", title: keepStart(name, MAX_TITLE_BYTES), type: "epic", description }, tasks };
}

/** The same as lines for issues.jsonl. */
export function toBeadLines({ epic, tasks }: ReturnType<typeof toBeads>, epicId: string, now: Date): string {
  const at = now.toISOString();
  const ids = new Map(tasks.map(({ key }, index) => [key, `${epicId}.${index + 1}`]));
  const lines = [epic, ...tasks].map((bead) => {
    const id = ids.get(bead.key) ?? epicId;
    const link = (type: string, to?: string) => ({ issue_id: id, depends_on_id: to, type, created_at: at });
    const links = [link("parent-child", epicId), ...bead.blockedBy.map((key) => link("blocks", ids.get(key)))];
    return JSON.stringify({
      id,
      title: bead.title,
      description: bead.description || undefined,
      acceptance_criteria: bead.criteria || undefined,
      status: bead.isClosed ? "closed" : "open",
      priority: bead.priority,
      issue_type: bead.type,
      created_at: at,
      updated_at: at,
      closed_at: bead.isClosed ? at : undefined,
      labels: bead.labels.length > 0 ? bead.labels : undefined,
      dependencies: bead === epic ? undefined : links,
    });
  });
  return `${lines.join("\n")}\n`;
}
