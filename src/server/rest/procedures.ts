import { type AnyTRPCProcedure, callTRPCProcedure } from "@trpc/server";
import { z } from "zod";
import { UserError } from "@/core/errors";
import type { Context, Operation } from "../operation";
import { appRouter } from "../router";

export interface Procedure extends Pick<Operation<z.ZodType, unknown>, "permission" | "input"> {
  type: "query" | "mutation";
}

function listProcedures(): Map<string, Procedure> {
  const all = Object.entries(appRouter._def.procedures as unknown as Record<string, AnyTRPCProcedure>);
  return new Map(
    all.map(([path, { _def }]) => [path, { ...(_def.meta as Procedure), type: _def.type as Procedure["type"] }]),
  );
}

export const PROCEDURES = listProcedures();

export function findProcedure(path: string): Procedure {
  const procedure = PROCEDURES.get(path);
  if (!procedure) throw new UserError("not_found", "There is no such endpoint. /api/v1/openapi.json lists them.");
  return procedure;
}

export function inputSchemaOf({ input }: Procedure) {
  const { $schema, ...schema } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  return schema;
}

/** Throws a TRPCError, whose message is fit for the caller. */
export function callProcedure(context: Context, path: string, input: unknown): Promise<unknown> {
  const { type } = findProcedure(path);
  const getRawInput = async () => input;
  return callTRPCProcedure({
    router: appRouter,
    path,
    type,
    ctx: context,
    getRawInput,
    signal: undefined,
    batchIndex: 0,
  });
}
