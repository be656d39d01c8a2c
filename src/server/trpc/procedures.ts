import { initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from "@trpc/server";
import type { Logger } from "pino";
import type { z } from "zod";
import type { Permission } from "@/core/access";
import { type ErrorCode, UserError } from "@/core/errors";
import { explain } from "../http/respond";
import type { Context, Operation } from "../operation";

const CODES: Record<ErrorCode, TRPC_ERROR_CODE_KEY> = {
  bad_input: "BAD_REQUEST",
  not_found: "NOT_FOUND",
  conflict: "CONFLICT",
  unauthenticated: "UNAUTHORIZED",
  forbidden: "FORBIDDEN",
  rate_limited: "TOO_MANY_REQUESTS",
};

const t = initTRPC.context<Context>().meta<{ permission: Permission; input: z.ZodType }>().create({ isDev: false });

export const router = t.router;

function procedure<Schema extends z.ZodType, Output>({ permission, input }: Operation<Schema, Output>) {
  // The operation validates; this only gives clients the type.
  return t.procedure
    .meta({ permission, input })
    .input<{ _input: z.input<Schema>; _output: unknown; parse(input: unknown): unknown }>({
      parse: (input: unknown) => input,
    } as never);
}

async function translate<Schema extends z.ZodType, Output>(
  operation: Operation<Schema, Output>,
  context: Context,
  input: unknown,
): Promise<Output> {
  try {
    return await operation(context, input as z.input<Schema>);
  } catch (error) {
    throw toTrpcError(error, context.logger);
  }
}

export function toTrpcError(error: unknown, logger: Logger): TRPCError {
  const code = error instanceof UserError ? CODES[error.code] : "INTERNAL_SERVER_ERROR";
  return new TRPCError({ code, message: explain(error, logger).message });
}

export function query<Schema extends z.ZodType, Output>(operation: Operation<Schema, Output>) {
  return procedure(operation).query(({ ctx, input }) => translate(operation, ctx, input));
}

export function mutation<Schema extends z.ZodType, Output>(operation: Operation<Schema, Output>) {
  return procedure(operation).mutation(({ ctx, input }) => translate(operation, ctx, input));
}
