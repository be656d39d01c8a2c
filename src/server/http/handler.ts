import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { UserError } from "@/core/errors";
import { createFirstAdmin, needsFirstAdmin } from "../account/first-admin";
import type { Authenticator } from "../auth/authenticator";
import { AUTH_PATH, createAuthHandler } from "../auth/next-auth";
import { refuseCrossOrigin } from "../auth/origin";
import type { Secrets } from "../auth/secrets";
import type { Services } from "../services";
import { createPageHandler } from "./pages";
import { clientAddress, readJson, urlOf } from "./request";
import { sendError, sendJson } from "./respond";
import { authorizeRoute } from "./route";
import { routes } from "./routes";
import { setSecurityHeaders } from "./security-headers";
import { handleTrpc, TRPC_PATH } from "./trpc";

interface HandlerOptions {
  services: Services;
  secrets: Secrets;
  authenticator: Authenticator;
  /** Why the server cannot take runs, or null. */
  findObstacle(): Promise<string | null>;
}

export function createRequestHandler({
  services,
  secrets,
  authenticator,
  findObstacle,
}: HandlerOptions): RequestListener {
  const handleAuth = createAuthHandler(services, secrets);
  const handlePage = createPageHandler(services.config, authenticator);

  async function handleHealth(response: ServerResponse) {
    const obstacle = await findObstacle();
    if (obstacle) sendJson(response, 503, { status: "unavailable", message: obstacle });
    else sendJson(response, 200, { status: "ok" });
  }

  async function handleSetup(request: IncomingMessage, response: ServerResponse) {
    if (request.method === "POST") await createFirstAdmin(services, await readJson(request), clientAddress(request));
    sendJson(response, 200, { needed: await needsFirstAdmin(services.db) });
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

  async function dispatch(request: IncomingMessage, response: ServerResponse) {
    const url = urlOf(request);
    const path = url.pathname;
    if (!/^\/(api|git)\//.test(path)) return handlePage(request, response, url);

    response.setHeader("cache-control", "no-store");
    if (path === "/api/health") return handleHealth(response);
    if (path.startsWith(TRPC_PATH)) return handleTrpc(services, authenticator, request, response, url);
    if (path !== "/api/setup" && !path.startsWith(AUTH_PATH)) return handleRoute(request, response, path);

    refuseCrossOrigin(request, services.config.publicUrl);
    return path === "/api/setup" ? handleSetup(request, response) : handleAuth(request, response, url);
  }

  return (request, response) => {
    setSecurityHeaders(response);
    dispatch(request, response).catch((error) => sendError(response, error, services.logger));
  };
}
