import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { agents, upsertServer } from "add-mcp";
import { type ParseError, parse } from "jsonc-parser";
import { readIfPresent } from "@/node/files";
import { packageRoot } from "@/node/package";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stdout } from "../output/terminal";
import { MCP_CLIENTS } from "../program/mcp-commands";

/** The library would replace a JSON file that it cannot read, and drops the comments of others. */
function protect({ configPath, format }: (typeof agents)[keyof typeof agents]): string | null {
  const text = readIfPresent(configPath);
  if (!text?.trim()) return null;
  const errors: ParseError[] = [];
  if (format === "json") parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw badInput(`${configPath} is not valid JSON, so it was not changed.`);
  const copy = `${configPath}.before-ralph-fleet`;
  copyFileSync(configPath, copy);
  return copy;
}

/** Adds this program to an agent's own configuration, and keeps its other settings. */
export default async function install({ agent }: { agent: keyof typeof MCP_CLIENTS }) {
  const { RALPH_FLEET_HOME, RALPH_FLEET_REMOTE } = process.env;
  // Never a token: a remote's is read from where `login` keeps it.
  const env = { ...(RALPH_FLEET_HOME && { RALPH_FLEET_HOME }), ...(RALPH_FLEET_REMOTE && { RALPH_FLEET_REMOTE }) };
  const entry = { command: process.execPath, args: [join(packageRoot, "bin/ralph-fleet.js"), "mcp"], env };
  const copy = protect(agents[MCP_CLIENTS[agent]]);
  const { success, path, error } = upsertServer(MCP_CLIENTS[agent], "ralph-fleet", entry);
  if (!success) throw badInput(`${path} could not be written: ${error}`);
  stdout.line(`Added ralph-fleet to ${path}. Restart ${agent} to use it.`);
  if (copy) stdout.line(`The file as it was is in ${copy}.`);
  return EXIT.ok;
}
