import { z } from "zod";
import { durationMsSchema, shellCommandSchema } from "../checks";

export const DEFAULT_READY_TIMEOUT_MS = 60_000;

export const serviceSchema = z.strictObject({
  name: z
    .string()
    .regex(/^[A-Za-z0-9][\w.-]{0,39}$/, "Use up to 40 letters, digits, dots and dashes")
    .describe("Marks its output in the job's log"),
  command: shellCommandSchema
    .max(4_000)
    .describe("Runs in the workspace's root. It may stay in the foreground, or start a daemon and exit 0"),
  ready: shellCommandSchema
    .max(4_000)
    .optional()
    .describe("A command that is repeated until it exits 0. Without one, nothing waits for the service"),
  readyTimeoutMs: durationMsSchema.optional().describe(`How long that may take. Default: ${DEFAULT_READY_TIMEOUT_MS}`),
  variables: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.string().max(4_000))
    .optional()
    .describe("For the agent, the checks and every service. They override the project's, and are not secret"),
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
