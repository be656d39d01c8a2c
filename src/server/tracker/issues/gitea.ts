import type { Issue as GiteaIssue, TimelineComment } from "gitea-js";
import type { Issue } from "@/core/tracker/issues";
import { type ForgeConnection, ownerAndRepo } from "../../forge/connection";
import { allPages, giteaClient } from "../../forge/gitea-client";
import type { IssueApi } from "./api";

/** The body of a label's event says which way it went. */
const ADDED = "1";

function toIssues(issue: GiteaIssue): Issue[] {
  if (issue.pull_request || issue.number === undefined) return [];
  return [
    {
      number: issue.number,
      title: issue.title ?? "",
      body: issue.body ?? "",
      url: issue.html_url ?? "",
      isOpen: issue.state === "open",
      labels: issue.labels?.flatMap(({ name }) => name ?? []) ?? [],
      milestone: issue.milestone?.title ?? null,
      updatedAt: Date.parse(issue.updated_at ?? ""),
    },
  ];
}

export function giteaIssues(connection: ForgeConnection): IssueApi {
  const { repos } = giteaClient(connection);
  const { owner, repo } = ownerAndRepo(connection);
  /** Its total is only that of the page, so it is read until a page is empty. */
  async function readTimeline(number: number): Promise<TimelineComment[]> {
    const events: TimelineComment[] = [];
    for (let page = 1; ; page++) {
      const { data } = await repos.issueGetCommentsAndTimeline(owner, repo, number, { page, limit: 50 });
      if (!data?.length) return events;
      events.push(...data);
    }
  }
  return {
    async listOpen({ label, milestone }) {
      const filter = { state: "open", type: "issues", labels: label, milestones: milestone } as const;
      return (await allPages((page) => repos.issueListIssues(owner, repo, { ...filter, ...page }))).flatMap(toIssues);
    },
    get: async (number) => toIssues((await repos.issueGetIssue(owner, repo, number)).data)[0] ?? null,
    listComments: async (number) =>
      (await repos.issueGetComments(owner, repo, number)).data.map(({ body }) => body ?? ""),
    async comment(number, body) {
      await repos.issueCreateComment(owner, repo, number, { body });
    },
    async listLabellings(number) {
      return (await readTimeline(number)).flatMap(({ id = 0, type, body, label, user, created_at = "" }) => {
        if (type !== "label" || body !== ADDED || !label?.name) return [];
        const person = user?.id && user.id > 0 && user.login ? { id: user.id, login: user.login } : null;
        return { id, label: label.name, user: person, at: Date.parse(created_at) };
      });
    },
  };
}
