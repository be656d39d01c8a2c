import type { z } from "zod";
import { UserError } from "@/core/errors";
import { type Actor, authorize, may, type Permission } from "./auth/actor";
import { authorizeSubjects } from "./auth/subject";
import type { Services } from "./services";

export interface Context extends Services {
  actor: Actor;
}

/** The one way in for every transport: authorises, parses, then runs. */
export interface Operation<Schema extends z.ZodType, Output> {
  (context: Context, input: z.input<Schema>): Promise<Output>;
  permission: Permission;
  input: Schema;
}

/**
 * The permission is checked in the project of what the input's `projectId`, `run`, `jobId` or `prdId` names.
 * To someone outside that project, the thing does not exist.
 */
export function defineOperation<Schema extends z.ZodType, Output>(definition: {
  permission: Permission;
  input: Schema;
  /** For an input that names its project in another way. Undefined if it is about no project; null if it names nothing. */
  projectOf?: (context: Context, input: z.output<Schema>) => Promise<string | null | undefined>;
  run: (context: Context, input: z.output<Schema>) => Promise<Output>;
}): Operation<Schema, Output> {
  const { permission, input: schema, projectOf, run } = definition;
  async function operation(context: Context, given: z.input<Schema>): Promise<Output> {
    if (!projectOf) return run(context, parseInput(schema, await authorizeSubjects(context, permission, given)));
    const input = parseInput(schema, await authorizeSubjects(context, "read", given));
    const projectId = await projectOf(context, input);
    if (projectId === null || !may(context.actor, "read", projectId)) {
      throw new UserError("not_found", "That does not exist, or has been deleted.");
    }
    authorize(context.actor, permission, projectId);
    return run(context, input);
  }
  return Object.assign(operation, { permission, input: schema });
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join(".")}: ${message}` : message,
  );
  throw new UserError("bad_input", problems.slice(0, 5).join("; "));
}
