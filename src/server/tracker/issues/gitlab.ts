import { z } from "zod";
import type { Issue } from "@/core/tracker/issues";
import type { ForgeConnection } from "../../forge/connection";
import { gitlabClient } from "../../forge/gitlab-client";
import type { IssueApi } from "./api";

/** The library's types leave out that these can be null. */
const issueSchema = z
  .object({
    iid: z.number(),
    title: z.string(),
    description: z.string().nullable(),
    web_url: z.string(),
    state: z.string(),
    labels: z.array(z.string()),
    milestone: z.object({ title: z.string() }).nullable(),
    updated_at: z.string(),
    confidential: z.boolean(),
  })
  .transform(
    (issue): Issue => ({
      number: issue.iid,
      title: issue.title,
      body: issue.description ?? "",
      url: issue.web_url,
      // Its text would be committed, where more people can read it.
      isOpen: issue.state === "opened" && !issue.confidential,
      labels: issue.labels,
      milestone: issue.milestone?.title ?? null,
      updatedAt: Date.parse(issue.updated_at),
    }),
  );

const eventSchema = z.object({
  id: z.number(),
  action: z.string(),
  created_at: z.string(),
  label: z.object({ name: z.string() }).nullable(),
  user: z.object({ id: z.number(), username: z.string() }).nullable(),
});

export function gitlabIssues(connection: ForgeConnection): IssueApi {
  const { Issues, IssueNotes, IssueLabelEvents } = gitlabClient(connection);
  const projectId = connection.repository;
  const paged = { perPage: 100 };
  return {
    async listOpen({ label, milestone }) {
      const filter = { ...(label && { labels: label }), ...(milestone && { milestone }) };
      return z.array(issueSchema).parse(await Issues.all({ projectId, state: "opened", ...filter, ...paged }));
    },
    get: async (number) => issueSchema.parse(await Issues.show(number, { projectId })),
    listComments: async (number) => (await IssueNotes.all(projectId, number, paged)).map(({ body }) => body),
    async comment(number, body) {
      await IssueNotes.create(projectId, number, body);
    },
    async listLabellings(number) {
      const events = z.array(eventSchema).parse(await IssueLabelEvents.all(projectId, number, paged));
      return events.flatMap(({ id, action, label, user, created_at }) =>
        action === "add" && label
          ? { id, label: label.name, user: user && { id: user.id, login: user.username }, at: Date.parse(created_at) }
          : [],
      );
    },
  };
}
