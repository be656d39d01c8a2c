import type { Prd } from "./types";

/** The common form, which the other Ralph tools read. */
export function exportJson({ name, description, branchName, stories }: Prd): string {
  const userStories = stories.map(({ labels, checks, ...story }) => ({
    ...story,
    ...(labels.length > 0 && { labels }),
    ...(checks.length > 0 && { checks }),
  }));
  return `${JSON.stringify({ name, description, branchName: branchName ?? "", userStories }, null, 2)}\n`;
}
