import { createReadStream } from "node:fs";
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { UserError } from "@/core/errors";
import { lfsPath, saveLfsObject } from "@/node/lfs";
import { objectsRequestSchema } from "@/protocol/worker";
import type { Route } from "../http/route";
import { type Context, parseInput } from "../operation";
import { findProject } from "../project/find";
import { requireHeld, requireOnceHeld } from "../worker/held-job";
import type { Hub } from "./hub";
import { hasLfsObject } from "./lfs";
import { sendObjects } from "./packs";
import { withSubmodules } from "./submodules";

type OpenHub = (context: Context, name: string, request: IncomingMessage) => Promise<Hub>;

const ofProject: OpenHub = async ({ db, hubs }, id) => hubs.open((await findProject(db, id)).id);

/** A worker may still write under a lease that has run out, as that work is kept. It may not read. */
const ofLease: OpenHub = async (context, lease, request) => {
  const findJob = request.method === "GET" ? requireHeld : requireOnceHeld;
  return context.hubs.open((await findJob(context, request, lease)).projectId);
};

function lfsRoutes(path: RegExp, open: OpenHub, read: Route["access"], write: Route["access"]): Route[] {
  return [
    {
      method: "GET",
      path,
      access: read,
      async handle(context, request, response, [name = "", oid = ""]) {
        const hub = await open(context, name, request);
        if (!hasLfsObject(hub, oid)) throw new UserError("not_found", `There is no LFS object ${oid}.`);
        response.setHeader("content-type", "application/octet-stream");
        await pipeline(createReadStream(lfsPath(hub.gitDir, oid)), response);
      },
    },
    {
      method: "PUT",
      path,
      access: write,
      async handle(context, request, response, [name = "", oid = ""]) {
        await saveLfsObject((await open(context, name, request)).gitDir, oid, request);
        response.end();
      },
    },
  ];
}

/** What a checkout needs that git's own protocol does not carry. */
export const contentRoutes: Route[] = [
  ...lfsRoutes(/^\/api\/worker\/([\w-]+)\/lfs\/([0-9a-f]{64})$/, ofLease, "worker", "worker"),
  ...lfsRoutes(/^\/git\/([\w-]+)\.git\/lfs\/([0-9a-f]{64})$/, ofProject, "read", "run:start"),
  {
    method: "POST",
    path: /^\/git\/([\w-]+)\.git\/checkout\/([0-9a-f]{40})$/,
    access: "run:start",
    async handle(context, request, response, [projectId = "", commit = ""]) {
      const hub = await ofProject(context, projectId, request);
      const { haves } = parseInput(objectsRequestSchema, await json(request));
      if (!(await hub.findCommit(commit))) throw new UserError("not_found", `There is no commit ${commit}.`);
      response.setHeader("content-type", "application/octet-stream");
      await sendObjects(hub, await withSubmodules(hub, [commit]), haves, response);
    },
  },
];
