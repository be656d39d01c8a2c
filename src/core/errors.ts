export type ErrorCode = "bad_input" | "not_found" | "conflict" | "unauthenticated" | "forbidden" | "rate_limited";

/** A failure whose message is written for the user. Every other error stays in the server's log. */
export class UserError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
