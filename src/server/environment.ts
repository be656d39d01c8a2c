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

const environmentSchema = z.object({
  RALPH_FLEET_DATABASE_URL: url(/^postgres(ql)?:\/\//, "postgresql://user:password@host/database").optional(),
  RALPH_FLEET_REDIS_URL: url(/^rediss?:\/\//, "redis://host:6379").optional(),
  RALPH_FLEET_PUBLIC_URL: publicUrl.optional(),
  RALPH_FLEET_TRUSTED_PROXIES: addressRangesSchema.optional(),
  RALPH_FLEET_POSTGRES_BIN: z.string().optional(),
  RALPH_FLEET_RELEASES_URL: url(/^https?:\/\//, "https://example.com/releases/latest").optional(),
  RALPH_FLEET_JOIN_FILE: z.string().optional(),
  RALPH_FLEET_LEASE_MS: milliseconds(500, 60_000),
  RALPH_FLEET_IDLE_EXIT_MS: milliseconds(100, 60_000),
  RALPH_FLEET_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("warn"),
});
export type Environment = z.infer<typeof environmentSchema>;

/** An empty variable counts as unset, as that is what Compose and systemd pass for one without a value. */
export function readEnvironment(variables: Record<string, string | undefined>): Environment {
  const trimmed = Object.entries(variables).map(([name, value]) => [name, value?.trim() || undefined]);
  return parseInput(environmentSchema, Object.fromEntries(trimmed));
}
