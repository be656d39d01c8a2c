import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { NextApiRequest, NextApiResponse } from "next";
import { UserError } from "@/core/errors";
import { clientAddress } from "../http/client-address";
import { readText } from "../http/request";
import { sendJson } from "../http/respond";
import type { Platform } from "../services";
import { createAuthOptions } from "./auth-options";
import { browserOrigin } from "./origin";
import { createLimit, networkOf } from "./rate-limit";
import type { Secrets } from "./secrets";
import { cookiesOf } from "./session";

export const AUTH_PATH = "/api/auth/";

// next-auth is CommonJS whose default exports an ES import does not unwrap. This also defers its slow load.
const load = createRequire(import.meta.url);

/** The helpers that Next adds to a response, and that next-auth calls. */
function asApiResponse(response: ServerResponse): NextApiResponse {
  const json = (body: unknown) => sendJson(response, response.statusCode, body);
  const helpers = {
    json,
    send: (body: unknown) => (typeof body === "object" ? json(body) : response.end(body)),
    status: (statusCode: number) => Object.assign(response, { statusCode }),
  };
  return Object.assign(response, helpers) as unknown as NextApiResponse;
}

/** Serves next-auth outside Next, whose bundle would otherwise need a second copy of the database client. */
export function createAuthHandler(platform: Platform, secrets: Secrets) {
  const { config, db } = platform;
  const optionsFor = createAuthOptions(platform, secrets);
  // Each of these makes the server call the provider, and a whole office may share one address.
  const providerCalls = createLimit(300);
  // next-auth takes its address from the environment, where it may be that of the user's own application.
  delete process.env.NEXTAUTH_URL;
  process.env.AUTH_TRUST_HOST = "true";

  return async (request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> => {
    const [action = "", id] = url.pathname.slice(AUTH_PATH.length).split("/");
    if (action === "_log") throw new UserError("not_found", "Browsers do not write to this server's log.");
    const provider = id && id !== "credentials" ? await db.signInProvider.findUnique({ where: { id } }) : null;
    if (provider) await providerCalls.spend(networkOf(clientAddress(request, config)));
    const { origin, host, protocol } = new URL(browserOrigin(request, config.publicUrl));
    const apiRequest = {
      method: request.method,
      headers: { host, "x-forwarded-proto": protocol.slice(0, -1) },
      query: { ...Object.fromEntries(url.searchParams), nextauth: [action, id] },
      cookies: cookiesOf(request),
      body: Object.fromEntries(new URLSearchParams(await readText(request))),
    } as unknown as NextApiRequest;
    const { options, recordFailure } = optionsFor(request, origin, provider);
    const nextAuth: typeof import("next-auth") = load("next-auth");
    await nextAuth.default(apiRequest, asApiResponse(response), options);
    if (action === "callback") await recordFailure();
  };
}
