import type { RestEndpointMethodTypes } from "@octokit/rest";
import type { Issue } from "@/core/tracker/issues";
import { type ForgeConnection, ownerAndRepo } from "../../forge/connection";
import { githubClient } from "../../forge/github-client";
import type { IssueApi } from "./api";

/** GitHub lists pull requests among the issues. */
function toIssues(issue: RestEndpointMethodTypes["issues"]["get"]["response"]["data"]): Issue[] {
  if (issue.pull_request) return [];
  return [
    {
      number: issue.number,
      title: issue.title,
      body: issue.body ?? "",
      url: issue.html_url,
      isOpen: issue.state === "open",
      labels: issue.labels.flatMap((label) => (typeof label === "string" ? label : (label.name ?? []))),
      milestone: issue.milestone?.title ?? null,
      updatedAt: Date.parse(issue.updated_at),
    },
  ];
}

export function githubIssues(connection: ForgeConnection): IssueApi {
  const { paginate, rest } = githubClient(connection);
  const repository = ownerAndRepo(connection);
  const paged = { ...repository, per_page: 100 };
  return {
    async listOpen({ label, milestone: title }) {
      // The filter takes a milestone's number.
      const milestones = title ? await paginate(rest.issues.listMilestones, { ...paged, state: "all" }) : [];
      const milestone = milestones.find((each) => each.title.toLowerCase() === title?.toLowerCase());
      if (title && !milestone) return [];
      const filter = { state: "open", labels: label, milestone: milestone && String(milestone.number) } as const;
      return (await paginate(rest.issues.listForRepo, { ...paged, ...filter })).flatMap(toIssues);
    },
    async get(number) {
      return toIssues((await rest.issues.get({ ...repository, issue_number: number })).data)[0] ?? null;
    },
    async listComments(number) {
      return (await paginate(rest.issues.listComments, { ...paged, issue_number: number })).map(
        ({ body }) => body ?? "",
      );
    },
    async comment(number, body) {
      await rest.issues.createComment({ ...repository, issue_number: number, body });
    },
    async listLabellings(number) {
      const events = await paginate(rest.issues.listEvents, { ...paged, issue_number: number });
      return events.flatMap((event) =>
        event.event === "labeled" && "label" in event
          ? { id: event.id, label: event.label.name, user: event.actor, at: Date.parse(event.created_at) }
          : [],
      );
    },
  };
}
