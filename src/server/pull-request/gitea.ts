import type { PullRequest, User } from "gitea-js";
import { type ReviewComment, readCommand } from "@/core/forge/feedback";
import { type ForgeConnection, ownerAndRepo } from "../forge/connection";
import { allPages, giteaClient } from "../forge/gitea-client";
import type { CiResult, Pull, PullApi } from "./api";

/** Gitea's default marks of a draft. */
const DRAFT_MARK = /^(WIP:|\[WIP\])\s*/i;

function toPull({ number = 0, html_url = "", state, merged, title = "", body = "" }: PullRequest): Pull {
  const known = merged ? "merged" : state === "open" ? "open" : "closed";
  return { number, url: html_url, state: known, isDraft: DRAFT_MARK.test(title), title, body };
}

/** Gitea's own accounts, such as that of Actions, have ids below zero. */
function said(key: string, user: User | undefined, text: string | null | undefined, place = {}): ReviewComment[] {
  const { id = 0, login } = user ?? {};
  return id > 0 && login && text?.trim() ? [{ key, author: { id, login }, text, ...place }] : [];
}

export function giteaPulls(connection: ForgeConnection): PullApi {
  const { repos } = giteaClient(connection);
  const { owner, repo } = ownerAndRepo(connection);
  return {
    async findOpen(branch) {
      const pulls = await allPages((page) => repos.repoListPullRequests(owner, repo, { state: "open", ...page }));
      const own = pulls.find(({ head, base }) => head?.ref === branch && head.repo_id === base?.repo_id);
      return own ? toPull(own) : null;
    },
    get: async (number) => toPull((await repos.repoGetPullRequest(owner, repo, number)).data),
    async open({ branch, base, title, body, isDraft }) {
      const pull = { head: branch, base, body, title: isDraft ? `WIP: ${title}` : title };
      return toPull((await repos.repoCreatePullRequest(owner, repo, pull)).data);
    },
    setBody: ({ number }, body) => repos.repoEditPullRequest(owner, repo, number, { body }),
    markReady: ({ number, title }) =>
      repos.repoEditPullRequest(owner, repo, number, { title: title.replace(DRAFT_MARK, "") }),
    async listComments(number) {
      const comments: ReviewComment[] = [];
      const reviews = await allPages((page) => repos.repoListPullReviews(owner, repo, number, page));
      for (const { id = 0, user, state, body, dismissed, comments_count } of reviews) {
        if (state === "PENDING" || dismissed) continue;
        if (state !== "APPROVED") comments.push(...said(`review:${id}`, user, body));
        const onLines = comments_count ? (await repos.repoGetPullReviewComments(owner, repo, number, id)).data : [];
        for (const { id: own, user: author, body: text, path, position, resolver } of onLines) {
          if (!resolver) comments.push(...said(`line:${own}`, author, text, { path, line: position }));
        }
      }
      const { data: remarks } = await repos.issueGetComments(owner, repo, number);
      return [...comments, ...remarks.flatMap(({ id, user, body }) => said(`remark:${id}`, user, readCommand(body)))];
    },
    async listCi(commit) {
      const statuses = await allPages((page) =>
        repos.repoListStatuses(owner, repo, commit, { sort: "leastindex", ...page }),
      );
      const inOrder = statuses.toSorted((a, b) => (a.id ?? 0) - (b.id ?? 0));
      return [...new Map(inOrder.map((status) => [status.context, status])).values()].map(
        ({ context, status, description }): CiResult => ({
          name: context || "CI",
          state: status === "failure" || status === "error" ? "failed" : status === "pending" ? "pending" : "passed",
          readOutput: async () => description ?? "",
        }),
      );
    },
  };
}
