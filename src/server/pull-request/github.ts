import type { RestEndpointMethodTypes } from "@octokit/rest";
import { type ReviewComment, readCommand } from "@/core/forge/feedback";
import type { CiState } from "@/core/forge/pull-request";
import { type ForgeConnection, ownerAndRepo } from "../forge/connection";
import { githubClient } from "../forge/github-client";
import { ForgeError, nullIf } from "../forge/transport";
import type { CiResult, Pull, PullApi } from "./api";

type Listed = RestEndpointMethodTypes["pulls"]["list"]["response"]["data"][number];
type CheckRun = RestEndpointMethodTypes["checks"]["listForRef"]["response"]["data"]["check_runs"][number];
type Author = { id: number; login: string; type?: string } | null;

const MARK_READY = `mutation($id: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId } }`;

function toPull(pull: Pick<Listed, "number" | "html_url" | "state" | "merged_at" | "draft" | "title" | "body">): Pull {
  const state = pull.merged_at ? "merged" : pull.state === "open" ? "open" : "closed";
  const { number, title, html_url: url } = pull;
  return { number, url, state, isDraft: pull.draft ?? false, title, body: pull.body ?? "" };
}

function said(key: string, user: Author, text: string | null, place = {}): ReviewComment[] {
  return user && user.type !== "Bot" && text?.trim() ? [{ key, author: user, text, ...place }] : [];
}

function stateOf({ conclusion }: CheckRun): CiState {
  if (conclusion === "failure" || conclusion === "timed_out") return "failed";
  return conclusion === "success" || conclusion === "neutral" || conclusion === "skipped" ? "passed" : "pending";
}

export function githubPulls(connection: ForgeConnection): PullApi {
  const { rest, paginate, graphql } = githubClient(connection);
  const repository = ownerAndRepo(connection);
  const paged = { ...repository, per_page: 100 };

  async function readOutput({ id, app, output }: CheckRun): Promise<string> {
    // The check run of a job in Actions has that job's id.
    const log =
      app?.slug === "github-actions" &&
      (await rest.actions.downloadJobLogsForWorkflowRun({ ...repository, job_id: id }).catch(nullIf(403, 404, 410)));
    const text = log && typeof log.data === "string" ? log.data.replace(/^\uFEFF?\S+Z /gm, "") : "";
    // After the last error comes only the runner's tidying up.
    const end = text.indexOf("\n", text.includes("##[error]") ? text.lastIndexOf("##[error]") : text.length);
    return [output.text, output.summary, output.title, end < 0 ? text : text.slice(0, end)].filter(Boolean).join("\n");
  }

  return {
    async findOpen(branch) {
      const { data } = await rest.pulls.list({ ...repository, state: "open", head: `${repository.owner}:${branch}` });
      const own = data.find(({ head, base }) => head.ref === branch && head.repo?.id === base.repo.id);
      return own ? toPull(own) : null;
    },
    get: async (number) => toPull((await rest.pulls.get({ ...repository, pull_number: number })).data),
    async open({ branch, base, title, body, isDraft }) {
      const create = (draft: boolean) => rest.pulls.create({ ...repository, head: branch, base, title, body, draft });
      const { data } = await create(isDraft).catch((error) => {
        // Not every plan has drafts.
        if (error instanceof ForgeError && error.status === 422 && /draft/i.test(error.message)) return create(false);
        throw error;
      });
      return toPull(data);
    },
    setBody: ({ number }, body) => rest.pulls.update({ ...repository, pull_number: number, body }),
    async markReady({ number }) {
      const { data } = await rest.pulls.get({ ...repository, pull_number: number });
      // The REST API cannot do this. GraphQL tells of a refusal under the status 200.
      await graphql(MARK_READY, { id: data.node_id }).catch((error) => {
        throw error instanceof ForgeError ? error : new ForgeError(error.message, 200);
      });
    },
    async listComments(number) {
      const reviews = await paginate(rest.pulls.listReviews, { ...paged, pull_number: number });
      const onLines = await paginate(rest.pulls.listReviewComments, { ...paged, pull_number: number });
      const remarks = await paginate(rest.issues.listComments, { ...paged, issue_number: number });
      const withdrawn = new Set(reviews.filter(({ state }) => /PENDING|DISMISSED/.test(state)).map(({ id }) => id));
      return [
        ...reviews
          .filter(({ state }) => state === "CHANGES_REQUESTED" || state === "COMMENTED")
          .flatMap(({ id, user, body }) => said(`review:${id}`, user, body)),
        ...onLines
          .filter(({ pull_request_review_id: review }) => !withdrawn.has(review ?? 0))
          .flatMap(({ id, user, body, path, line }) => said(`line:${id}`, user, body, { path, line })),
        ...remarks.flatMap(({ id, user, body }) => said(`remark:${id}`, user, readCommand(body))),
      ];
    },
    async listCi(ref) {
      // A fine-grained token may not be allowed to read one kind, or the other.
      const runs = await paginate(rest.checks.listForRef, { ...paged, ref }).catch(nullIf(403));
      const statuses = await paginate(rest.repos.listCommitStatusesForRef, { ...paged, ref }).catch(nullIf(403));
      // They come newest first, and the last that a Map is given stays.
      const latest = new Map(statuses?.toReversed().map((status) => [status.context, status]));
      return [
        ...(runs ?? []).map((run) => ({ name: run.name, state: stateOf(run), readOutput: () => readOutput(run) })),
        ...[...latest.values()].map(
          ({ context, state, description }): CiResult => ({
            name: context,
            state: state === "success" ? "passed" : state === "pending" ? "pending" : "failed",
            readOutput: async () => description ?? "",
          }),
        ),
      ];
    },
  };
}
