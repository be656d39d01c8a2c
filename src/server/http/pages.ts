import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { UserError } from "@/core/errors";
import type { Authenticator } from "../auth/authenticator";
import { browserOrigin } from "../auth/origin";
import type { Services } from "../services";
import { lendApi } from "./page-api";
import { pagePolicy } from "./security-headers";

const OPEN_PAGES = /^\/(login|setup|join)$/;
const OPEN_ASSETS =
  /^\/(_next\/static\/.+|icons\/[\w.-]+|(favicon|icon|apple-icon|apple-touch-icon)[\w-]*\.(ico|png|svg)|manifest\.webmanifest|sw\.js)$/;

async function loadNext(dir: string) {
  if (!existsSync(join(dir, ".next", "BUILD_ID"))) {
    throw new UserError("not_found", "The dashboard has not been built. Run `npm run build`.");
  }
  const next: typeof import("next").default = createRequire(import.meta.url)("next");
  // Next takes over the WebSocket upgrades of the server that it is given, so it gets one that never listens.
  const app = next({ dev: false, dir, httpServer: createServer() });
  await app.prepare();
  return app.getRequestHandler();
}

/** Next is loaded by the first page: a server that only commands use stays quick to start, and small. */
export function createPageHandler(services: Services, authenticator: Authenticator) {
  const { packageRoot, publicUrl } = services.config;
  let loading: ReturnType<typeof loadNext> | undefined;

  return async (request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> => {
    const origin = browserOrigin(request, publicUrl);
    const path = url.pathname + url.search;
    const nonce = randomBytes(16).toString("base64");
    if (!OPEN_PAGES.test(url.pathname) && !OPEN_ASSETS.test(url.pathname)) {
      const actor = await authenticator.identify(request);
      if (!actor || actor.kind === "worker") {
        const back = path === "/" ? "" : `?${new URLSearchParams({ callbackUrl: path.replace(/^\/+/, "/") })}`;
        response.writeHead(302, { location: `/login${back}`, "cache-control": "no-store" }).end();
        return;
      }
      // With this header Next moves between pages, whose scripts are there and fetch for themselves.
      if (!request.headers.rsc) lendApi({ ...services, actor }, nonce, url, response);
    }

    const policy = pagePolicy(origin, nonce);
    response.setHeader("content-security-policy", policy);
    if (origin.startsWith("https:")) response.setHeader("strict-transport-security", "max-age=15552000");
    // Next finds the nonce for its own scripts in the request.
    Object.assign(request.headers, { "content-security-policy": policy, "x-nonce": nonce });
    // It must serve the very path that was judged above.
    request.url = path;

    loading ??= loadNext(packageRoot).catch((error) => {
      loading = undefined;
      throw error;
    });
    await (await loading)(request, response);
  };
}
