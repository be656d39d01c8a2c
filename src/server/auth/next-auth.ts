import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { NextApiRequest, NextApiResponse } from "next";
import type { AuthOptions } from "next-auth";
import { UserError } from "@/core/errors";
import { createSignIn } from "../account/sign-in";
import { clientAddress, readText } from "../http/request";
import { explain, sendJson } from "../http/respond";
import type { Platform } from "../services";
import { browserOrigin } from "./origin";
import type { Secrets } from "./secrets";
import { cookieSettings, cookiesOf, SESSION_SECONDS } from "./session";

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
  const { config, logger } = platform;
  const signIn = createSignIn(platform);
  // next-auth takes its address from the environment, where it may be that of the user's own application.
  delete process.env.NEXTAUTH_URL;
  process.env.AUTH_TRUST_HOST = "true";

  function optionsFor(request: IncomingMessage, origin: string): AuthOptions {
    const credentials: typeof import("next-auth/providers/credentials") = load("next-auth/providers/credentials");
    const provider = credentials.default({
      credentials: { email: {}, password: {} },
      authorize: (given) =>
        signIn(given, clientAddress(request)).catch((error) => {
          // The page gets this error's message.
          throw new Error(explain(error, logger).message);
        }),
    });
    return {
      providers: [provider],
      secret: secrets.sessionSecret,
      session: { strategy: "jwt", maxAge: SESSION_SECONDS },
      cookies: cookieSettings(secrets, origin),
      pages: { signIn: "/login", error: "/login" },
      callbacks: {
        // Only back to a page of this server.
        redirect: ({ url }) => {
          const target = URL.parse(url, origin);
          return target?.origin === origin ? target.href : origin;
        },
      },
      logger: { error: (code, details) => logger.info({ details }, code), warn: (code) => logger.info(code) },
    };
  }

  return async (request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> => {
    const [action = "", provider] = url.pathname.slice(AUTH_PATH.length).split("/");
    if (action === "_log") throw new UserError("not_found", "Browsers do not write to this server's log.");
    const { origin, host, protocol } = new URL(browserOrigin(request, config.publicUrl));
    const apiRequest = {
      method: request.method,
      headers: { host, "x-forwarded-proto": protocol.slice(0, -1) },
      query: { ...Object.fromEntries(url.searchParams), nextauth: [action, provider] },
      cookies: cookiesOf(request),
      body: Object.fromEntries(new URLSearchParams(await readText(request))),
    } as unknown as NextApiRequest;
    const nextAuth: typeof import("next-auth") = load("next-auth");
    await nextAuth.default(apiRequest, asApiResponse(response), optionsFor(request, origin));
  };
}
