import type { Issue } from "@/core/tracker/issues";
import { hasOneOf } from "@/core/tracker/stories";
import { type ForgeUser, mayWrite } from "../../forge/access";
import type { ForgeConnection } from "../../forge/connection";
import type { IssueApi, Labelling } from "./api";

export function lastLabelling(labellings: Labelling[], label: string): Labelling | undefined {
  const own = labellings.filter((each) => hasOneOf([label], [each.label]));
  return own.sort((a, b) => a.id - b.id).at(-1);
}

/** An issue's template lets anybody label the issue that they open. */
export async function findLabelledByWriters(
  connection: ForgeConnection,
  api: IssueApi,
  issues: Issue[],
  labels: string[],
): Promise<Issue[]> {
  if (labels.length === 0) return issues;
  const known = new Map<number, boolean>();
  async function writes(user: ForgeUser): Promise<boolean> {
    const answer = known.get(user.id) ?? (await mayWrite(connection, user));
    known.set(user.id, answer);
    return answer;
  }
  const kept = new Set<Issue>();
  for (const issue of issues) {
    const labellings = await api.listLabellings(issue.number);
    for (const label of labels.filter((each) => hasOneOf([each], issue.labels))) {
      const user = lastLabelling(labellings, label)?.user;
      if (user && (await writes(user))) kept.add(issue);
    }
  }
  return [...kept];
}
