import { procedureProxy } from "@/core/procedure-proxy";
import type { Api } from "@/mcp/tool";
import { MAX_INPUT_BYTES, readJson } from "../http/request";
import type { Route } from "../http/route";
import { callProcedure } from "./procedures";

/** Stateless: each request is its caller's alone, and each tool's procedures check their own permissions. */
export const mcpRoutes = (["GET", "POST"] as const).map(
  (method): Route => ({
    method,
    path: /^\/api\/mcp$/,
    access: "read",
    async handle(context, request, response) {
      const [{ createMcpHandler }, { toNodeHandler }, { createMcpServer }] = await Promise.all([
        import("@modelcontextprotocol/server"),
        import("@modelcontextprotocol/node"),
        import("@/mcp/server"),
      ]);
      const body = method === "POST" ? await readJson(request, MAX_INPUT_BYTES) : undefined;
      const api = procedureProxy<Api>((path, input) => callProcedure(context, path, input));
      const handler = createMcpHandler(() => createMcpServer(async () => ({ api })));
      await toNodeHandler(handler)(request, response, body);
    },
  }),
);
