import { z } from "zod";

export const ACTOR_KINDS = ["user", "owner", "worker", "system", "stranger"] as const;

const words = z
  .string()
  .trim()
  .max(200)
  .regex(/^[^\0]*$/, "Leave out the NUL character");
const moment = z.iso.datetime({ offset: true });

/** All strings, so that the same filter is a procedure's input and an export's query. */
export const auditFilterSchema = z.object({
  search: words.optional(),
  projectId: words.optional(),
  run: words.optional(),
  /** A whole action such as "run.started", or its first word. */
  action: words.optional(),
  /** A kind of actor, or part of the name of a person, a worker or a token. */
  actor: words.optional(),
  since: moment.optional(),
  until: moment.optional(),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export interface AuditEntryView {
  id: string;
  /** ISO 8601, in UTC. */
  at: string;
  actorKind: (typeof ACTOR_KINDS)[number];
  actorId: string | null;
  actorName: string;
  tokenName: string | null;
  /** Shown only to admins and to the person themselves. */
  address: string | null;
  action: string;
  summary: string;
  projectId: string | null;
  /** Null once the project has been deleted. */
  projectName: string | null;
  runId: string | null;
  storyKey: string | null;
  data: Record<string, unknown> | null;
}
