import { pipeline } from "node:stream/promises";
import { UserError } from "@/core/errors";
import { startAttachment } from "../evidence/attachment";
import type { Route } from "../http/route";
import { gitExit } from "../hub/git";
import { findRun } from "../run/find";

/**
 * The run's commits as a git bundle. Its header is written here, because `git bundle` takes only refs, and the
 * branch may have moved on with a later run.
 */
export const bundleRoute: Route = {
  method: "GET",
  path: /^\/api\/runs\/([\w-]+)\/bundle$/,
  access: "read",
  async handle({ db, hubs }, _request, response, [id = ""]) {
    const { projectId, branch, baseCommit, head } = await findRun(db, id);
    if (head === baseCommit) throw new UserError("conflict", "Nothing has landed on this run's branch yet.");
    const hub = await hubs.open(projectId);
    const git = hub.spawn(["pack-objects", "--revs", "--thin", "--stdout", "--quiet"]);
    git.stdin.end(`${head}\n^${baseCommit}\n`);
    startAttachment(response, `${id}.bundle`);
    response.write(`# v2 git bundle\n-${baseCommit}\n${head} refs/heads/${branch}\n\n`);
    await Promise.all([pipeline(git.stdout, response), gitExit(git)]);
  },
};
