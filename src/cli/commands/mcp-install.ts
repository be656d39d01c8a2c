import { join } from "node:path";
import { upsertServer } from "add-mcp";
import { packageRoot } from "@/node/package";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stdout } from "../output/terminal";
import { MCP_CLIENTS } from "../program/mcp-commands";

/** Adds this program to an agent's own configuration, and leaves the rest of that file as it is. */
export default async function install({ agent }: { agent: keyof typeof MCP_CLIENTS }) {
  const { RALPH_FLEET_HOME, RALPH_FLEET_REMOTE } = process.env;
  // Never a token: a remote's is read from where `login` keeps it.
  const env = { ...(RALPH_FLEET_HOME && { RALPH_FLEET_HOME }), ...(RALPH_FLEET_REMOTE && { RALPH_FLEET_REMOTE }) };
  const entry = { command: process.execPath, args: [join(packageRoot, "bin/ralph-fleet.js"), "mcp"], env };
  const { success, path, error } = upsertServer(MCP_CLIENTS[agent], "ralph-fleet", entry);
  if (!success) throw badInput(`${path} could not be written: ${error}`);
  stdout.line(`Added ralph-fleet to ${path}. Restart ${agent} to use it.`);
  return EXIT.ok;
}
