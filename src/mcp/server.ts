import { McpServer } from "@modelcontextprotocol/server";
import { packageVersion } from "@/node/package";
import { runTools } from "./run-tools";
import { storyTools } from "./story-tools";
import { taskTools } from "./task-tools";
import type { Place, Tool } from "./tool";

export const TOOLS: Record<string, Tool> = { ...taskTools, ...runTools, ...storyTools };

/** `reach` is called for each use of a tool, since a background server may have left meanwhile. */
export function createMcpServer(reach: () => Promise<Place>): McpServer {
  const server = new McpServer({ name: "ralph-fleet", version: packageVersion() });
  for (const [name, { description, input: inputSchema, isReadOnly = false, run }] of Object.entries(TOOLS)) {
    server.registerTool(
      name,
      { description, inputSchema, annotations: { readOnlyHint: isReadOnly } },
      async (input) => {
        const result = await run(await reach(), input);
        return { content: [{ type: "text", text: typeof result === "string" ? result : JSON.stringify(result) }] };
      },
    );
  }
  return server;
}
