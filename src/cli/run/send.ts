import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { PROJECT_FILE } from "@/core/config/project-file-name";
import { EMPTY_ROOT } from "@/core/project/empty-root";
import type { Server } from "../connection/connect";
import { sendContent } from "../git/content";
import { hubOf, pushCommits } from "../git/hub";
import type { Repository } from "../git/repository";
import { findProjectId } from "../project/find";
import { hasFilesOfOtherTools } from "./other-tools";

interface Sending extends Repository {
  defaultBranch: string;
  /** Null in a repository without commits. */
  head: string | null;
  /** The user's own copy of the run branch. */
  own?: string;
}

export async function ensureProject(server: Server, { root, path }: Repository, defaultBranch: string) {
  const name = basename(path).replace(/(.)\.git$/, "$1");
  // On a team's server, everyone's clone belongs to the one project.
  const shared = server.home === null ? await findProjectId(server.api, { root, path }) : undefined;
  return shared ?? (await server.api.project.ensure.mutate({ name, path, host: hostname(), defaultBranch })).id;
}

/** Sends the commits with all that their checkouts need, and answers with the one to start from. */
export async function sendCommits(
  server: Server,
  projectId: string,
  { root, head, own }: Pick<Sending, "root" | "head" | "own">,
) {
  const commits = [head, own].filter((commit) => typeof commit === "string");
  if (commits.length > 0) await pushCommits(root, hubOf(server, projectId), commits);
  for (const commit of commits) await sendContent(root, server, projectId, commit);
  return head ?? EMPTY_ROOT.id;
}

/** Makes or finds the repository's project, sends it the commits, and lets a person accept the checkout's settings. */
export async function sendRepository(server: Server, { root, path, defaultBranch, head, own }: Sending) {
  const projectId = await ensureProject(server, { root, path }, defaultBranch);
  const base = await sendCommits(server, projectId, { root, head, own });
  if (hasFilesOfOtherTools(root))
    await (await import("../move-in/offer")).offerToMoveIn(server.api, projectId, root, base);
  if (existsSync(join(root, PROJECT_FILE))) {
    await (await import("../config/project-file")).settleProjectFile(server.api, projectId, root);
  }
  return { projectId, base };
}
