import { visibleText } from "../forge/visible-text";
import { unixLines } from "../text";
import type { IssueQuery } from "./query";
import { type Backlog, hasOneOf } from "./stories";

/** An issue of any forge. Never a pull request. */
export interface Issue {
  number: number;
  title: string;
  body: string;
  url: string;
  isOpen: boolean;
  labels: string[];
  milestone: string | null;
  updatedAt: number;
}

const PREFIX = "issue-";
const OPEN_BOX = /^[ \t]*[-*+] \[ \] +(\S.*)$/gm;
const BLOCKERS = /\b(?:depends on|blocked by):? +((?:#\d{1,9}\b(?:,| and| )*)+)/gi;

const storyIdOf = (number: number) => PREFIX + number;
export const issueNumberOf = (storyId: string) => Number(storyId.slice(PREFIX.length));

/** Gitea drops a filter whose label or milestone it does not know, so its word is not enough. */
export function matches({ labels, milestone, numbers }: IssueQuery, issue: Issue): boolean {
  return (
    issue.isOpen &&
    hasOneOf(labels, issue.labels) &&
    (milestone === undefined || milestone.toLowerCase() === issue.milestone?.toLowerCase()) &&
    (numbers.length === 0 || numbers.includes(issue.number))
  );
}

/** The oldest first. Open boxes are the criteria, and "Depends on #4" holds among these issues. */
export function issueBacklog(issues: Issue[]): Backlog {
  const numbers = new Set(issues.map(({ number }) => number));
  const stories = issues
    .toSorted((a, b) => a.number - b.number)
    .map(({ number, title, body, url, labels }) => {
      const description = visibleText(unixLines(body)).trim();
      const named = [...description.matchAll(BLOCKERS)].flatMap(([, list = ""]) => list.match(/\d+/g) ?? []);
      const blockers = [...new Set(named.map(Number))].filter((other) => other !== number && numbers.has(other));
      return {
        id: storyIdOf(number),
        title,
        description,
        acceptanceCriteria: [...description.matchAll(OPEN_BOX)].map(([, text = ""]) => text.trim()),
        priority: 1,
        dependsOn: blockers.map(storyIdOf),
        notes: `From ${url}`,
        labels,
      };
    });
  return { description: "", stories, notices: [] };
}
