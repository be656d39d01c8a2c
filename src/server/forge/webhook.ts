import { createHmac } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { UserError } from "@/core/errors";
import { isSameSecret } from "../auth/secrets";
import { parseJsonBody } from "../http/request";
import { hearOfPullRequests } from "../pull-request/hear";
import type { Services } from "../services";
import { type ForgeConnection, findConnection } from "./connection";
import { forgeListeners } from "./listeners";

const EVENT_HEADERS = { github: "x-github-event", gitlab: "x-gitlab-event", gitea: "x-gitea-event" };

/** GitLab sends the secret itself. The others sign the body with it, Gitea and Forgejo in GitHub's header too. */
function isGenuine({ kind, webhookSecret }: ForgeConnection, headers: IncomingHttpHeaders, body: Buffer): boolean {
  const [given, expected] =
    kind === "gitlab"
      ? [headers["x-gitlab-token"], webhookSecret]
      : [headers["x-hub-signature-256"], `sha256=${createHmac("sha256", webhookSecret).update(body).digest("hex")}`];
  return isSameSecret(String(given), expected);
}

/** A webhook may be set to send a form, which GitHub does by default. */
function readPayload(headers: IncomingHttpHeaders, body: Buffer): unknown {
  const isForm = headers["content-type"]?.startsWith("application/x-www-form-urlencoded");
  return parseJsonBody(isForm ? (new URLSearchParams(body.toString()).get("payload") ?? "") : body.toString());
}

export async function receiveForgeWebhook(
  services: Services,
  projectId: string,
  headers: IncomingHttpHeaders,
  body: Buffer,
): Promise<void> {
  const connection = await findConnection(services, projectId);
  // One answer for both, which tells a stranger nothing about the project.
  if (!connection || !isGenuine(connection, headers, body)) {
    throw new UserError("unauthenticated", "The webhook's signature is missing or wrong.");
  }
  const event = {
    connection,
    name: String(headers[EVENT_HEADERS[connection.kind]]),
    payload: readPayload(headers, body),
  };
  await services.db.forge.updateMany({ where: { projectId }, data: { lastWebhookAt: new Date() } });
  services.bus.emit("changed", "pulls");
  for (const listener of [hearOfPullRequests, ...forgeListeners]) await listener(services, event);
}
