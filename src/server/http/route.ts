import type { IncomingMessage, ServerResponse } from "node:http";
import type { Permission } from "../auth/actor";
import type { Context } from "../operation";

/** An HTTP endpoint beside tRPC, for streams. It runs only for a caller that has the access it names. */
export interface Route {
  method: "GET" | "POST" | "PUT";
  /** Matched against the path without its query. Its groups become `params`. */
  path: RegExp;
  access: "worker" | Permission;
  handle(context: Context, request: IncomingMessage, response: ServerResponse, params: string[]): Promise<void>;
}
