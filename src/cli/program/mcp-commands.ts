import { type Command, Option } from "commander";
import { lazy } from "./lazy";

/** Our names for agents, and those of the library that knows their files. */
export const MCP_CLIENTS = {
  claude: "claude-code",
  codex: "codex",
  gemini: "gemini-cli",
  opencode: "opencode",
  copilot: "github-copilot-cli",
  cursor: "cursor",
} as const;

export function addMcpCommands(program: Command): void {
  program
    .command("mcp")
    .description("serve MCP on stdio, for an agent that works with you")
    .action(lazy(() => import("../commands/mcp")))
    .command("install")
    .description("add that server to an agent's configuration")
    .addOption(new Option("--agent <name>", "the agent").choices(Object.keys(MCP_CLIENTS)).default("claude"))
    .action(lazy(() => import("../commands/mcp-install")));
}
