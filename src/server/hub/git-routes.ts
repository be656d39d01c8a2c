import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { authorize, may } from "../auth/actor";
import type { Route } from "../http/route";
import type { Context } from "../operation";
import { findProject } from "../project/find";
import { gitExit } from "./git";
import { asksOnlyForLanded, LIST_ONLY_BRANCHES, readFetchRequest } from "./landed-only";

type Service = "upload-pack" | "receive-pack";

const UNLANDED = "ERR It takes a member of the project to fetch work that is on no branch.\n";

function packetLine(text: string): string {
  return (text.length + 4).toString(16).padStart(4, "0") + text;
}

/** git's smart HTTP protocol. The hub's own settings confine a push to refs/incoming/. */
async function serve(
  context: Context,
  request: IncomingMessage,
  response: ServerResponse,
  { projectId, service }: { projectId: string; service: Service },
): Promise<void> {
  if (service === "receive-pack") authorize(context.actor, "run:start", projectId);
  const hub = await context.hubs.open((await findProject(context.db, projectId)).id);
  const advertising = request.method === "GET";
  const protocol =
    service === "upload-pack" && request.headers["git-protocol"] === "version=2" ? "version=2" : undefined;
  const isViewer = !may(context.actor, "run:start", projectId);
  const asked = isViewer && !advertising ? await readFetchRequest(request) : null;
  const isRefused = asked && !(await asksOnlyForLanded(context.db, hub, projectId, asked));
  response.writeHead(200, {
    "content-type": `application/x-git-${service}-${advertising ? "advertisement" : "result"}`,
    "cache-control": "no-store",
  });
  if (isRefused) return void response.end(packetLine(UNLANDED));
  const args = [service, "--stateless-rpc", ...(advertising ? ["--advertise-refs"] : []), "."];
  const child = hub.spawn([...(isViewer ? LIST_ONLY_BRANCHES : []), ...args], { env: { GIT_PROTOCOL: protocol } });
  if (advertising && !protocol) response.write(`${packetLine(`# service=git-${service}\n`)}0000`);
  if (asked) {
    child.stdin.end(asked);
  } else {
    const body = request.headers["content-encoding"] === "gzip" ? request.compose(createGunzip()) : request;
    body.on("error", () => child.kill()).pipe(child.stdin);
  }
  await Promise.all([pipeline(child.stdout, response), gitExit(child)]);
}

export const gitRoutes: Route[] = [
  {
    method: "GET",
    path: /^\/git\/([\w-]+)\.git\/info\/refs$/,
    access: "read",
    async handle(context, request, response, [projectId = ""]) {
      const service = /[?&]service=git-(upload-pack|receive-pack)(&|$)/.exec(request.url ?? "")?.[1] as
        | Service
        | undefined;
      if (!service) throw new UserError("bad_input", "Only git's smart HTTP protocol is served.");
      await serve(context, request, response, { projectId, service });
    },
  },
  {
    method: "POST",
    path: /^\/git\/([\w-]+)\.git\/git-upload-pack$/,
    access: "read",
    handle: (context, request, response, [projectId = ""]) =>
      serve(context, request, response, { projectId, service: "upload-pack" }),
  },
  {
    method: "POST",
    path: /^\/git\/([\w-]+)\.git\/git-receive-pack$/,
    access: "run:start",
    async handle(context, request, response, [projectId = ""]) {
      await serve(context, request, response, { projectId, service: "receive-pack" });
      await recordAudit(context.db, context.actor, {
        action: "project.pushed",
        summary: "Sent commits to the hub",
        projectId,
      });
    },
  },
];
