import { UserError } from "@/core/errors";

/** The server is not there, or not ready. That may pass. */
export class Unreachable extends Error {}

/** The command or the server refused it, and nothing was started. */
export function badInput(message: string): UserError {
  return new UserError("bad_input", message);
}
