import type { Check } from "../checks";
import type { Prd, PrdStory } from "./types";
import { oneLine, paragraphs } from "./values";

/** The common form, which the other Ralph tools read. */
export function exportJson({ name, description, branchName, stories }: Prd): string {
  const userStories = stories.map(({ labels, checks, ...story }) => ({
    ...story,
    ...(labels.length > 0 && { labels }),
    ...(checks.length > 0 && { checks }),
  }));
  return `${JSON.stringify({ name, description, branchName: branchName ?? "", userStories }, null, 2)}\n`;
}

/** Story headings, which `parsePrd` reads back. Criteria become one line each. */
export function exportMarkdown({ name, description, branchName, stories }: Prd): string {
  const header = [
    heading(1, `PRD: ${oneLine(name)}`),
    branchName ? `**Branch:** ${code(branchName)}` : "",
    description && `## Overview\n\n${isPlain(description) ? description : quoted(description)}`,
    "## User Stories",
  ];
  return `${paragraphs([...header, ...stories.map(storyToMarkdown)])}\n`;
}

const list = (label: string, items: string[]) => (items.length > 0 ? `**${label}:**\n${items.join("\n")}` : "");
const inline = (label: string, items: string[]) => (items.length > 0 ? `**${label}:** ${items.join(", ")}` : "");
const prose = (label: string, text: string) =>
  text && `**${label}:**${isPlain(text) ? ` ${text}` : `\n${quoted(text)}`}`;

/** Each field of a story under its label, or "" for one that is empty. */
export function markdownFields(story: Omit<PrdStory, "priority"> & { priority: number | null }) {
  return {
    description: prose("Description", story.description),
    acceptanceCriteria: list(
      "Acceptance Criteria",
      story.acceptanceCriteria.map((criterion) => `- [${story.passes ? "x" : " "}] ${oneLine(criterion)}`),
    ),
    priority: story.priority === null ? "" : `**Priority:** ${story.priority}`,
    passes: `**Status:** ${story.passes ? "done" : "pending"}`,
    dependsOn: inline("Depends on", story.dependsOn.every(isUsualId) ? story.dependsOn : story.dependsOn.map(code)),
    labels: inline("Labels", story.labels.map(code)),
    checks: list(
      "Checks",
      story.checks.map((check) => `- ${code(isBareCommand(check) ? check.command : JSON.stringify(check))}`),
    ),
    notes: prose("Notes", story.notes),
  };
}

function storyToMarkdown(story: PrdStory): string {
  const title = heading(3, `${isUsualId(story.id) ? story.id : code(story.id)}: ${story.title}`);
  return paragraphs([title, ...Object.values(markdownFields(story))]);
}

function heading(level: number, text: string): string {
  // Markdown drops one closing run of hashes.
  return `${"#".repeat(level)} ${text}${text.endsWith("#") ? " #" : ""}`;
}

function isUsualId(id: string): boolean {
  return /^US-\d+$/.test(id);
}

export function isBareCommand(check: Check): boolean {
  return Object.keys(check).length === 1 && !/^\{"|[\r\n]/.test(check.command);
}

/** Other text could pass for a heading or a field, and goes into a quote. */
export function isPlain(text: string): boolean {
  return /^\p{L}[^\n:：]*$/u.test(text);
}

function quoted(text: string): string {
  return text
    .split("\n")
    .map((line) => (line ? `> ${line}` : ">"))
    .join("\n");
}

export function code(text: string): string {
  let fence = "`";
  while (text.includes(fence)) fence += "`";
  return fence === "`" ? `\`${text}\`` : `${fence} ${text} ${fence}`;
}
