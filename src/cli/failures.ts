import { UserError } from "@/core/errors";

/** The server is not there, or not ready. That may pass. */
export class Unreachable extends Error {}

/** tRPC wraps what its transport throws. */
export function isUnreachable(error: unknown): boolean {
  return error instanceof Unreachable || (error instanceof Error && error.cause instanceof Unreachable);
}

/** The command or the server refused it, and nothing was started. */
export function isBadInput(error: unknown): boolean {
  const status = (error as { data?: { httpStatus?: number } } | undefined)?.data?.httpStatus ?? 0;
  return error instanceof UserError || (status >= 400 && status < 500);
}

export function badInput(message: string): UserError {
  return new UserError("bad_input", message);
}
