import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { UserError } from "@/core/errors";
import type { Authenticator } from "../auth/authenticator";
import { AUTH_PATH, createAuthHandler } from "../auth/next-auth";
import { refuseCrossOrigin } from "../auth/origin";
import type { Secrets } from "../auth/secrets";
import { isFullDisk } from "../hub/full-disk";
import type { Services } from "../services";
import { answerOpenRoute, openRoutes } from "./open-routes";
import { createPageHandler } from "./pages";
import { urlOf } from "./request";
import { Outage, sendError, sendJson } from "./respond";
import { authorizeRoute } from "./route";
import { routes } from "./routes";
import { setSecurityHeaders } from "./security-headers";
import { answerSignedRoute, signedRoutes } from "./signed-routes";
import { handleTrpc, TRPC_PATH } from "./trpc";

interface HandlerOptions {
  services: Services;
  secrets: Secrets;
  authenticator: Authenticator;
  /** Why the server cannot answer requests or, with `forRuns`, take runs. Null if it can. */
  findObstacle(forRuns: boolean): Promise<string | null>;
}

export function createRequestHandler({
  services,
  secrets,
  authenticator,
  findObstacle,
}: HandlerOptions): RequestListener {
  const handleAuth = createAuthHandler(services, secrets);
  const handlePage = createPageHandler(services, authenticator);

  async function handleProbe(response: ServerResponse, probe: string) {
    const obstacle = probe === "live" ? null : await findObstacle(probe === "health");
    if (obstacle) sendJson(response, 503, { status: "unavailable", message: obstacle });
    else sendJson(response, 200, { status: "ok" });
  }

  async function handleRoute(request: IncomingMessage, response: ServerResponse, path: string) {
    // Git sends its credentials only when challenged. A browser would open a password box.
    if (path.startsWith("/git/")) response.setHeader("www-authenticate", 'Basic realm="Ralph Fleet"');
    const route = routes.find((each) => each.method === request.method && each.path.test(path));
    const actor = await authenticator.admit(route?.access === "worker" ? "worker" : "person", request);
    response.removeHeader("www-authenticate");
    if (!route) throw new UserError("not_found", "There is no such endpoint.");
    const context = { ...services, actor };
    await route.handle(context, request, response, await authorizeRoute(context, route, path));
  }

  /** A worker gives up on a request that keeps failing, but waits out an outage. */
  async function blameOutage(error: unknown): Promise<never> {
    if (error instanceof UserError) throw error;
    const obstacle = isFullDisk(error) ? "The server's disk is full." : await findObstacle(false);
    throw obstacle ? new Outage(obstacle, { cause: error }) : error;
  }

  async function dispatch(request: IncomingMessage, response: ServerResponse) {
    const url = urlOf(request);
    const path = url.pathname;
    if (!/^\/(api|git)\//.test(path)) return handlePage(request, response, url);

    response.setHeader("cache-control", "no-store");
    const probe = /^\/api\/(live|ready|health)$/.exec(path)?.[1];
    if (probe) return handleProbe(response, probe);
    if (path.startsWith(TRPC_PATH)) return handleTrpc(services, authenticator, request, response, url);
    const open = openRoutes.find((route) => route.method === request.method && route.path === path);
    if (open) return sendJson(response, 200, await answerOpenRoute(services, open, request));
    const signed = request.method === "POST" && signedRoutes.find((route) => route.path.test(path));
    if (signed) return sendJson(response, 200, await answerSignedRoute(services, signed, request, path));
    if (!path.startsWith(AUTH_PATH)) return handleRoute(request, response, path).catch(blameOutage);

    refuseCrossOrigin(request, services.config.publicUrl);
    return handleAuth(request, response, url);
  }

  return (request, response) => {
    setSecurityHeaders(response);
    dispatch(request, response).catch((error) => sendError(response, error, services.logger));
  };
}
