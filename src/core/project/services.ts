import { z } from "zod";
import { durationMsSchema, shellCommandSchema } from "../checks";

export const DEFAULT_READY_TIMEOUT_MS = 60_000;

const serviceSchema = z.strictObject({
  name: z.string().regex(/^[A-Za-z0-9][\w.-]{0,39}$/, "Use up to 40 letters, digits, dots and dashes"),
  command: shellCommandSchema.max(4_000),
  /** Exits 0 once the service can be used. Without one, nothing waits for the service. */
  ready: shellCommandSchema.max(4_000).optional(),
  readyTimeoutMs: durationMsSchema.optional(),
  /** For the agent, the checks and every service. */
  variables: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string().max(4_000)).optional(),
});
export type Service = z.infer<typeof serviceSchema>;

export const servicesSchema = z
  .array(serviceSchema)
  .max(10)
  .refine((list) => new Set(list.map(({ name }) => name)).size === list.length, "Two services have the same name");

/** Debian and Ubuntu keep Postgres's own programs off the PATH. */
const POSTGRES_PATH = 'PATH="$PATH:$(ls -d /usr/lib/postgresql/*/bin 2>/dev/null | tail -n 1)"';

/** Starting points for the editor. */
export const SERVICE_PRESETS = {
  Postgres: {
    name: "postgres",
    command: `${POSTGRES_PATH}
initdb -D /tmp/postgres -U postgres -A trust --no-sync >/dev/null &&
exec postgres -D /tmp/postgres -k /tmp -F`,
    ready: "grep -qs '^ready' /tmp/postgres/postmaster.pid",
    variables: { DATABASE_URL: "postgres://postgres@127.0.0.1:5432/postgres" },
  },
  Redis: {
    name: "redis",
    command: "redis-server --dir /tmp --save '' --loglevel warning",
    ready: "redis-cli ping",
    variables: { REDIS_URL: "redis://127.0.0.1:6379" },
  },
} satisfies Record<string, Service>;
