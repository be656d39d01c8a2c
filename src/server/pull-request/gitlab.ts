import type { MergeRequestSchema } from "@gitbeaker/core";
import { z } from "zod";
import { type ReviewComment, readCommand } from "@/core/forge/feedback";
import type { CiState } from "@/core/forge/pull-request";
import type { ForgeConnection } from "../forge/connection";
import { gitlabClient } from "../forge/gitlab-client";
import { nullIf } from "../forge/transport";
import type { Pull, PullApi } from "./api";

const DRAFT_MARK = /^\s*(draft:|\[draft\]|\(draft\))\s*/i;
/** The account of a project's or a group's access token. */
const BOT = /^(project|group)_\d+_bot/;

/** The library's type of a note leaves these out. */
const threadSchema = z.object({
  resolved: z.boolean().nullish(),
  position: z.object({ new_path: z.string().nullish(), new_line: z.number().nullish() }).nullish(),
});

type Request = Pick<MergeRequestSchema, "iid" | "web_url" | "state" | "draft" | "title" | "description">;

function toPull({ iid, web_url, state, draft, title, description }: Request): Pull {
  // "locked" lasts only while it is being merged.
  const known = state === "merged" || state === "closed" ? state : "open";
  return { number: iid, url: web_url, state: known, isDraft: draft, title, body: description ?? "" };
}

function stateOf(status: string, mayFail: boolean): CiState {
  if (status === "failed") return mayFail ? "passed" : "failed";
  return ["success", "skipped", "manual"].includes(status) ? "passed" : "pending";
}

export function gitlabPulls(connection: ForgeConnection): PullApi {
  const { MergeRequests, MergeRequestNotes, Commits, Jobs } = gitlabClient(connection);
  const projectId = connection.repository;
  return {
    async findOpen(sourceBranch) {
      const requests = await MergeRequests.all({ projectId, sourceBranch, state: "opened" });
      const own = requests.find((request) => request.source_project_id === request.target_project_id);
      return own ? toPull(own) : null;
    },
    get: async (number) => toPull(await MergeRequests.show(projectId, number)),
    async open({ branch, base, title, body, isDraft }) {
      const marked = isDraft ? `Draft: ${title}` : title;
      return toPull(await MergeRequests.create(projectId, branch, base, marked, { description: body }));
    },
    setBody: ({ number }, description) => MergeRequests.edit(projectId, number, { description }),
    markReady: ({ number, title }) => MergeRequests.edit(projectId, number, { title: title.replace(DRAFT_MARK, "") }),
    async listComments(number) {
      const notes = await MergeRequestNotes.all(projectId, number, { sort: "asc", perPage: 100 });
      return notes.flatMap((note): ReviewComment[] => {
        const { resolved, position } = threadSchema.parse(note);
        const text = note.resolvable ? note.body : readCommand(note.body);
        if (!text || resolved || note.system || BOT.test(note.author.username)) return [];
        const author = { id: note.author.id, login: note.author.username };
        return [
          { key: `note:${note.id}`, author, text, path: position?.new_path ?? undefined, line: position?.new_line },
        ];
      });
    },
    async listCi(commit) {
      const statuses = await Commits.allStatuses(projectId, commit);
      // A commit may have been through several pipelines.
      const latest = new Map(statuses.toSorted((a, b) => a.id - b.id).map((status) => [status.name, status]));
      return [...latest.values()].map(({ id, name, status, description, allow_failure }) => ({
        name,
        state: stateOf(status, allow_failure === true),
        // The status of a job has that job's id. One that another CI has set has no log.
        readOutput: async () => (await Jobs.showLog(projectId, id).catch(nullIf(403, 404))) || (description ?? ""),
      }));
    },
  };
}
