import { createReadStream, existsSync, readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { lfsPath, saveLfsObject } from "@/node/lfs";
import type { RunSummary } from "@/protocol/views";
import type { Address } from "../connection/api";
import type { Server } from "../connection/connect";
import { transportFor } from "../connection/http";
import { git } from "./git";
import { hubOf, pushCommits } from "./hub";
import { findCommit } from "./repository";

/** Streams to and from a route below the hub's address. */
export async function requestHub(
  server: Address,
  projectId: string,
  [method, path]: [string, string],
  body?: Readable,
) {
  const url = `${hubOf(server, projectId).url}/${path}`;
  const { request } = await transportFor(url);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(url, { method, headers: { authorization: `Bearer ${server.token}` } }, resolve);
    if (body) pipeline(body, outgoing.on("error", reject)).catch(reject);
    else outgoing.on("error", reject).end();
  });
  if (response.statusCode !== 200)
    throw new Error(`The server answered ${response.statusCode}: ${await text(response)}`);
  return response;
}

function usesLfs(root: string): boolean {
  const attributes = join(root, ".gitattributes");
  return (
    existsSync(join(root, ".git/lfs/objects")) ||
    (existsSync(attributes) && readFileSync(attributes).includes("filter=lfs"))
  );
}

const gitFolderOf = (root: string) => git(root, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);

/** Sends the submodules and LFS objects of a commit that the hub has, as far as this checkout has them. */
export async function sendContent(root: string, server: Server, projectId: string, commit: string): Promise<void> {
  if (!existsSync(join(root, ".gitmodules")) && !usesLfs(root)) return;
  const tried = new Set<string>();
  for (;;) {
    const { submodules, lfsObjects } = await server.api.project.missingContent.query({ projectId, commit });
    // Each one that arrives may have submodules of its own.
    const untried = submodules.filter(({ path }) => !tried.has(path));
    if (untried.length === 0) return sendLfsObjects(await gitFolderOf(root), server, projectId, lfsObjects);
    for (const submodule of untried) {
      tried.add(submodule.path);
      const folder = join(root, submodule.path);
      if (!existsSync(join(folder, ".git")) || !(await findCommit(folder, submodule.commit))) continue;
      await pushCommits(folder, hubOf(server, projectId), [submodule.commit]);
    }
  }
}

async function sendLfsObjects(gitFolder: string, server: Server, projectId: string, oids: string[]): Promise<void> {
  for (const oid of oids) {
    const file = lfsPath(gitFolder, oid);
    if (existsSync(file)) (await requestHub(server, projectId, ["PUT", `lfs/${oid}`], createReadStream(file))).resume();
  }
}

/** Brings the content of the LFS files that a run has written, so that its commits can be checked out and pushed. */
export async function fetchLfsObjects(root: string, server: Server, run: RunSummary, commit: string): Promise<void> {
  if (!usesLfs(root)) return;
  const { projectId, baseCommit: since } = run;
  const gitFolder = await gitFolderOf(root);
  for (const oid of await server.api.project.newLfsObjects.query({ projectId, commit, since })) {
    if (existsSync(lfsPath(gitFolder, oid))) continue;
    await saveLfsObject(gitFolder, oid, await requestHub(server, projectId, ["GET", `lfs/${oid}`]));
  }
}
