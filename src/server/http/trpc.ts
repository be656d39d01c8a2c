import type { IncomingMessage, ServerResponse } from "node:http";
import { nodeHTTPRequestHandler } from "@trpc/server/adapters/node-http";
import type { Authenticator } from "../auth/authenticator";
import { appRouter } from "../router";
import type { Services } from "../services";
import { toTrpcError } from "../trpc/procedures";
import { MAX_INPUT_BYTES } from "./request";

export const TRPC_PATH = "/api/trpc/";

export async function handleTrpc(
  services: Services,
  authenticator: Authenticator,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
): Promise<void> {
  const caller = await authenticator.admit("person", request).then(
    (actor) => ({ actor }),
    (error) => ({ refusal: toTrpcError(error, services.logger) }),
  );
  await nodeHTTPRequestHandler({
    router: appRouter,
    req: request,
    res: response,
    path: url.pathname.slice(TRPC_PATH.length),
    allowMethodOverride: true,
    maxBodySize: MAX_INPUT_BYTES,
    // A refusal is thrown here so that it has the form that tRPC's clients read.
    createContext() {
      if ("refusal" in caller) throw caller.refusal;
      return { ...services, actor: caller.actor };
    },
  });
}
