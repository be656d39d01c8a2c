import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { UserError } from "@/core/errors";
import type { Database } from "../database/client";
import { readBytes } from "../http/request";
import { gitExit } from "./git";
import type { Hub } from "./hub";

// A viewer fetches only what has landed: a snapshot may hold a secret that kept it from landing. Git's own settings
// cannot see to that, as version 2 of its protocol serves any object that is asked for by its id.

const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

/** Options for git. Not even refs/incoming/ is listed, as work that is handed back is built on a snapshot. */
export const LIST_ONLY_BRANCHES = ["refs", "!refs/heads", "!refs/remotes"].flatMap((refs) => [
  "-c",
  `uploadpack.hideRefs=${refs}`,
]);

export async function readFetchRequest(request: IncomingMessage): Promise<Buffer> {
  const body = await readBytes(request, MAX_REQUEST_BYTES);
  if (request.headers["content-encoding"] !== "gzip") return body;
  return promisify(gunzip)(body, { maxOutputLength: MAX_REQUEST_BYTES }).catch((cause) => {
    throw new UserError("bad_input", `The body is not gzip of at most ${MAX_REQUEST_BYTES} bytes.`, { cause });
  });
}

/** Null if one is not a commit of the hub. A fetch that deepens also gets the parents of its shallow commits. */
async function listAskedCommits(hub: Hub, request: string): Promise<string[] | null> {
  const commits = new Set<string>();
  const deepens = request.includes("deepen");
  for (const [, word, id = ""] of request.toLowerCase().matchAll(/(want|shallow) (?=([0-9a-f]{40}))/g)) {
    if (word === "shallow" && !deepens) continue;
    if (await hub.findCommit(id)) commits.add(id);
    else if (word === "want") return null;
  }
  return [...commits];
}

/** Whether all that a fetch asks for is on a branch, or is where a run ended whose branch has been replaced since. */
export async function asksOnlyForLanded(db: Database, hub: Hub, projectId: string, request: Buffer): Promise<boolean> {
  const commits = await listAskedCommits(hub, request.toString("latin1"));
  if (!commits) return false;
  if (commits.length === 0) return true;
  const runs = await db.run.findMany({ where: { projectId, head: { in: commits } }, select: { head: true } });
  const git = hub.spawn(["rev-list", "--max-count=1", "--stdin", "--not", "--branches", "--remotes"]);
  git.stdin.end(`${[...commits, ...runs.map(({ head }) => `^${head}`)].join("\n")}\n`);
  const [unlanded] = await Promise.all([text(git.stdout), gitExit(git)]);
  return unlanded === "";
}
