import { z } from "zod";
import { addressRangesSchema } from "./http/client-address";
import { parseInput } from "./operation";

function url(protocol: RegExp, example: string) {
  // Not z.url(), whose parser refuses the host-less form with which Postgres is reached over a socket.
  return z.string().regex(protocol, `Use an address such as ${example}`);
}

const publicUrl = z
  .url({ protocol: /^https?$/, abort: true, error: "Use an address such as https://ralph.example.com" })
  .transform((text) => new URL(text))
  .refine(({ href, origin }) => href === `${origin}/`, "Give only the scheme, the host and the port, without a path")
  .transform(({ origin }) => origin);

function milliseconds(least: number, byDefault: number) {
  const mostThatTimersTake = 2 ** 31 - 1;
  return z.coerce.number("Use a number of milliseconds").int().min(least).max(mostThatTimersTake).default(byDefault);
}

export const environmentSchema = z.object({
  RALPH_FLEET_DATABASE_URL: url(/^postgres(ql)?:\/\//, "postgresql://user:password@host/database")
    .optional()
    .describe(
      "A postgresql:// address, in place of the embedded Postgres. One server owns a database, so connect it directly or through a pooler in session mode",
    ),
  RALPH_FLEET_REDIS_URL: url(/^rediss?:\/\//, "redis://host:6379")
    .optional()
    .describe(
      "A redis:// or rediss:// address for the queue, which otherwise lives in Postgres. Give each server a Redis database of its own",
    ),
  RALPH_FLEET_PUBLIC_URL: publicUrl
    .optional()
    .describe(
      "Where browsers reach the server, without a path. Every link is made from it. Default: the listening address",
    ),
  RALPH_FLEET_TRUSTED_PROXIES: addressRangesSchema
    .optional()
    .describe(
      "Addresses or ranges, with commas between, whose X-Forwarded-For is believed. Default: loopback if there is a public address, else none",
    ),
  RALPH_FLEET_POSTGRES_BIN: z
    .string()
    .optional()
    .describe(
      "The bin folder of an installed Postgres to embed, in place of version 17 from npm. A data folder opens only under the major version that made it",
    ),
  RALPH_FLEET_RELEASES_URL: url(/^https?:\/\//, "https://example.com/releases/latest")
    .optional()
    .describe(
      "Fetched once a day, to tell admins and `run` of a newer release: JSON with `version`, as from an npm registry, or `tag_name`, as from a forge. Without it, nobody is asked",
    ),
  RALPH_FLEET_JOIN_FILE: z
    .string()
    .optional()
    .describe("If this file is missing, the server writes a worker token to it"),
  RALPH_FLEET_LEASE_MS: milliseconds(500, 60_000).describe(
    "How long a silent worker keeps its jobs. Workers report six times as often",
  ),
  RALPH_FLEET_IDLE_EXIT_MS: milliseconds(100, 60_000).describe("How long an unused background server stays"),
  RALPH_FLEET_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"])
    .default("warn")
    .describe("At `info` the log has each event of each run"),
});
export type Environment = z.infer<typeof environmentSchema>;

/** An empty variable counts as unset, as that is what Compose and systemd pass for one without a value. */
export function readEnvironment(variables: Record<string, string | undefined>): Environment {
  const trimmed = Object.entries(variables).map(([name, value]) => [name, value?.trim() || undefined]);
  return parseInput(environmentSchema, Object.fromEntries(trimmed));
}
