import type { ServerResponse } from "node:http";
import type { Logger } from "pino";
import { type ErrorCode, UserError } from "@/core/errors";

const STATUSES: Record<ErrorCode, number> = {
  bad_input: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  rate_limited: 429,
};

/** A failure that is not the request's own, so that the same request will work later. */
export class Outage extends Error {}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** What a caller may be told of an error. An unexpected one goes to the log instead. */
export function explain(error: unknown, logger: Logger): { status: number; message: string } {
  if (error instanceof UserError) return { status: STATUSES[error.code], message: error.message };
  logger.error({ err: error }, "A request failed");
  if (error instanceof Outage) return { status: 503, message: error.message };
  return { status: 500, message: "Something went wrong. The server's log says what." };
}

export function sendError(response: ServerResponse, error: unknown, logger: Logger): void {
  // The caller hung up, which is what failed.
  if (response.destroyed && !response.writableEnded) return;
  const { status, message } = explain(error, logger);
  // Half an answer must not pass for a whole one.
  if (response.headersSent) response.destroy();
  else sendJson(response, status, { message });
}
