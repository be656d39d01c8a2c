import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { receiveForgeWebhook } from "../forge/webhook";
import type { Services } from "../services";
import { receiveStartWebhook } from "../trigger/webhook";
import { readBytes } from "./request";

/** A push of many commits is the largest that a forge sends. */
const MAX_BODY_BYTES = 5 * 1024 * 1024;

/** A POST from another service, which signs in to nothing. `handle` checks its signature before anything else. */
interface SignedRoute {
  /** Its one group becomes `id`. */
  path: RegExp;
  handle(services: Services, id: string, headers: IncomingHttpHeaders, body: Buffer): Promise<unknown>;
}

export const signedRoutes: SignedRoute[] = [
  { path: /^\/api\/hooks\/forge\/([\w-]+)$/, handle: receiveForgeWebhook },
  { path: /^\/api\/hooks\/start\/([\w-]+)$/, handle: receiveStartWebhook },
];

export async function answerSignedRoute(
  services: Services,
  route: SignedRoute,
  request: IncomingMessage,
  path: string,
) {
  const body = await readBytes(request, MAX_BODY_BYTES);
  return (await route.handle(services, route.path.exec(path)?.[1] ?? "", request.headers, body)) ?? {};
}
