import type { z } from "zod";
import { UserError } from "@/core/errors";
import type { Reply } from "@/protocol/worker";
import { parseInput } from "../operation";
import type { Services } from "../services";

/** Makes listeners for a worker's calls, which parse the input and turn every outcome into a Reply. */
export function callHandlers(logger: Services["logger"]) {
  return function handler<Schema extends z.ZodType, Value>(
    schema: Schema,
    handle: (input: z.output<Schema>) => Promise<Value>,
  ) {
    return async (input: unknown, acknowledge: (reply: Reply<Value>) => void) => {
      if (typeof acknowledge !== "function") return;
      try {
        acknowledge({ ok: true, value: await handle(parseInput(schema, input)) });
      } catch (error) {
        if (error instanceof UserError) {
          acknowledge({ ok: false, error: error.code === "conflict" ? "stale" : "refused", message: error.message });
        } else {
          logger.error({ err: error }, "A worker's call failed");
          acknowledge({ ok: false, error: "failed", message: "The server could not store that." });
        }
      }
    };
  };
}
