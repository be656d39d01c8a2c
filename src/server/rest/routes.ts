import { TRPCError } from "@trpc/server";
import { getHTTPStatusCodeFromError } from "@trpc/server/http";
import { UserError } from "@/core/errors";
import { MAX_INPUT_BYTES, readJson, urlOf } from "../http/request";
import { sendJson } from "../http/respond";
import type { Route } from "../http/route";
import { describeApi } from "./openapi";
import { callProcedure, findProcedure, inputSchemaOf } from "./procedures";
import { readQueryInput } from "./query-input";

/** Each procedure checks its own permission. */
const procedureRoute = (method: "GET" | "POST"): Route => ({
  method,
  path: /^\/api\/v1\/(\w+)\/(\w+)$/,
  access: "read",
  async handle(context, request, response, parts) {
    const path = parts.join(".");
    const procedure = findProcedure(path);
    if (method === "GET" && procedure.type === "mutation") throw new UserError("bad_input", "Use POST for a change.");
    const hasBody = Number(request.headers["content-length"]) > 0 || "transfer-encoding" in request.headers;
    const input =
      method === "POST" && hasBody
        ? await readJson(request, MAX_INPUT_BYTES)
        : readQueryInput(urlOf(request).searchParams, inputSchemaOf(procedure));
    try {
      sendJson(response, 200, (await callProcedure(context, path, input)) ?? null);
    } catch (error) {
      if (!(error instanceof TRPCError)) throw error;
      sendJson(response, getHTTPStatusCodeFromError(error), { message: error.message });
    }
  },
});

export const restRoutes: Route[] = [
  procedureRoute("GET"),
  procedureRoute("POST"),
  {
    method: "GET",
    path: /^\/api\/v1\/openapi\.json$/,
    access: "read",
    handle: async ({ config }, _request, response) => sendJson(response, 200, describeApi(config.publicUrl)),
  },
];
