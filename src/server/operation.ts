import type { z } from "zod";
import { UserError } from "@/core/errors";
import { type Actor, authorize, type Permission } from "./auth/actor";
import type { Services } from "./services";

export interface Context extends Services {
  actor: Actor;
}

/** The one way in for every transport: authorises, parses, then runs. */
export interface Operation<Schema extends z.ZodType, Output> {
  (context: Context, input: z.input<Schema>): Promise<Output>;
  permission: Permission;
}

export function defineOperation<Schema extends z.ZodType, Output>(definition: {
  permission: Permission;
  input: Schema;
  run: (context: Context, input: z.output<Schema>) => Promise<Output>;
}): Operation<Schema, Output> {
  async function operation(context: Context, input: z.input<Schema>): Promise<Output> {
    authorize(context.actor, definition.permission);
    return definition.run(context, parseInput(definition.input, input));
  }
  return Object.assign(operation, { permission: definition.permission });
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join(".")}: ${message}` : message,
  );
  throw new UserError("bad_input", problems.slice(0, 5).join("; "));
}
