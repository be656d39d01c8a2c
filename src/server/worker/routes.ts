import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { dirname } from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { UserError } from "@/core/errors";
import { MAX_EVIDENCE_BYTES, MAX_EVIDENCE_FILES, objectsRequestSchema } from "@/protocol/worker";
import { recordAudit } from "../audit/record";
import { SYSTEM } from "../auth/actor";
import type { Route } from "../http/route";
import { GitError } from "../hub/git";
import type { Hub } from "../hub/hub";
import { receivePack, sendObjects } from "../hub/packs";
import { withSubmodules } from "../hub/submodules";
import { evidencePath } from "../job/evidence-path";
import { type Context, parseInput } from "../operation";
import { findHeld, requireHeld, requireOnceHeld } from "./held-job";

async function receiveCommit(hub: Hub, request: IncomingMessage, commit: string): Promise<void> {
  await receivePack(hub, request).catch((error) => {
    // The worker would try again for ever with a pack that git refuses.
    const isRefusal = error instanceof GitError && /fsck|error in object|unpack should have/.test(error.stderr);
    throw isRefusal ? new UserError("bad_input", `The hub refused the snapshot: ${error.stderr}`) : error;
  });
  if (!(await hub.findCommit(commit)))
    throw new UserError("bad_input", "The pack does not hold the snapshot's commit.");
}

/** A job that was given to another worker moves nothing any more, but its work is kept all the same. */
async function salvage(context: Context, request: IncomingMessage, lease: string, commit: string): Promise<void> {
  const { jobId, ...subject } = await requireOnceHeld(context, request, lease);
  const hub = await context.hubs.open(subject.projectId);
  const ref = `refs/salvage/${jobId}`;
  await receiveCommit(hub, request, commit);
  hub.setRef(ref, commit);
  const summary = `${subject.storyKey}: work that came in late is kept in the hub as ${ref}`;
  await recordAudit(context.db, SYSTEM, { action: "iteration.salvaged", summary, ...subject });
}

export const workerHttpRoutes: Route[] = [
  {
    method: "POST",
    path: /^\/api\/worker\/([\w-]+)\/objects$/,
    access: "worker",
    async handle(context, request, response, [name = ""]) {
      const { projectId, commit, base } = requireHeld(context, request, name);
      const { haves } = parseInput(objectsRequestSchema, await json(request));
      response.setHeader("content-type", "application/octet-stream");
      const hub = await context.hubs.open(projectId);
      await sendObjects(hub, await withSubmodules(hub, [commit, base ?? commit]), haves, response);
    },
  },
  {
    method: "PUT",
    path: /^\/api\/worker\/([\w-]+)\/snapshot\/([0-9a-f]{40})$/,
    access: "worker",
    async handle(context, request, response, [name = "", commit = ""]) {
      const lease = findHeld(context, request, name);
      if (lease) {
        const hub = await context.hubs.open(lease.projectId);
        await receiveCommit(hub, request, commit);
        // The lease may have run out while the pack was coming in.
        const isHeld = context.leases.find(name) === lease;
        hub.setRef(`refs/${isHeld ? "snapshots" : "salvage"}/${lease.jobId}`, commit);
        if (isHeld)
          await context.pool.query('UPDATE "Iteration" SET snapshot = $1 WHERE "jobId" = $2', [commit, lease.jobId]);
        lease.snapshot = commit;
      } else {
        await salvage(context, request, name, commit);
      }
      response.end();
    },
  },
  {
    method: "PUT",
    path: /^\/api\/worker\/([\w-]+)\/evidence\/(\d+)$/,
    access: "worker",
    async handle(context, request, response, [name = "", index = ""]) {
      const path = evidencePath(context.config, requireHeld(context, request, name).jobId, Number(index));
      if (Number(index) >= MAX_EVIDENCE_FILES)
        throw new UserError("bad_input", `A job keeps ${MAX_EVIDENCE_FILES} files at most.`);
      await mkdir(dirname(path), { recursive: true });
      async function* bounded() {
        let left = MAX_EVIDENCE_BYTES;
        for await (const piece of request) {
          left -= piece.length;
          if (left < 0) throw new UserError("bad_input", "The file is too large to keep.");
          yield piece;
        }
      }
      await pipeline(bounded, createWriteStream(path));
      response.end();
    },
  },
];
