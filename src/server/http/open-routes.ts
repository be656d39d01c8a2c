import type { IncomingMessage } from "node:http";
import { createFirstAdmin, needsFirstAdmin } from "../account/first-admin";
import { describeLink, redeemLink } from "../account/links";
import { refuseCrossOrigin } from "../auth/origin";
import { createLimit, networkOf } from "../auth/rate-limit";
import type { Platform } from "../services";
import { collectLogin, startLogin } from "../token/cli-login";
import { clientAddress } from "./client-address";
import { readJson } from "./request";

/** A JSON endpoint for those who are not signed in yet. */
interface OpenRoute {
  method: "GET" | "POST";
  path: string;
  /** A page must be one of the server's own. A command may know the server by any name. */
  caller: "page" | "command";
  /** For each client address. */
  limit?: ReturnType<typeof createLimit>;
  handle(platform: Platform, input: unknown, address: string): unknown;
}

async function describeEntrance({ db }: Platform) {
  const [needed, providers] = await Promise.all([
    needsFirstAdmin(db),
    db.signInProvider.findMany({ select: { id: true, label: true }, orderBy: { label: "asc" } }),
  ]);
  return { needed, providers };
}
export type Entrance = Awaited<ReturnType<typeof describeEntrance>>;

const linkLimit = createLimit(200);

export const openRoutes: OpenRoute[] = [
  { method: "GET", path: "/api/setup", caller: "page", handle: describeEntrance },
  { method: "POST", path: "/api/setup", caller: "page", limit: linkLimit, handle: createFirstAdmin },
  { method: "POST", path: "/api/link/describe", caller: "page", limit: linkLimit, handle: describeLink },
  { method: "POST", path: "/api/link/redeem", caller: "page", limit: linkLimit, handle: redeemLink },
  { method: "POST", path: "/api/login/start", caller: "command", limit: createLimit(30), handle: startLogin },
  { method: "POST", path: "/api/login/collect", caller: "command", handle: collectLogin },
];

export async function answerOpenRoute(platform: Platform, route: OpenRoute, request: IncomingMessage) {
  const { config } = platform;
  if (route.caller === "page" || request.headers.origin) refuseCrossOrigin(request, config.publicUrl);
  const address = clientAddress(request, config);
  await route.limit?.spend(networkOf(address));
  const input = route.method === "POST" ? await readJson(request) : undefined;
  return (await route.handle(platform, input, address)) ?? {};
}
