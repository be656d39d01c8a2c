import { networkInterfaces } from "node:os";
import { LLMock } from "@copilotkit/aimock";
import { expect } from "@playwright/test";
import { COMPLETION_MARKER } from "@/core/claim";
import { git, makeRepository, startServer } from "../support";
import { startRun } from "./three-stories";

const MCP_SERVER = `import { createInterface } from "node:readline";
const answers = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "shop", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "price", description: "The price", inputSchema: { type: "object" } }] }),
  "tools/call": () => ({ content: [{ type: "text", text: "It costs eleven shells." }] }),
};
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: answers[method]?.(params) ?? {} }));
}
`;
const hook = { type: "command", command: 'echo "$RALPH_STORY_ID" >"$CLAUDE_PROJECT_DIR/hooked.txt"' };
const checkout = makeRepository({
  "prd.json": JSON.stringify({
    branchName: "ralph/tools",
    userStories: [{ id: "US-007", title: "Look the price up" }],
  }),
  "check.sh": "true\n",
  "CLAUDE.md": "@AGENTS.md\nPrices are in shells.\n",
  "AGENTS.md": "Never round a price.\n",
  ".claude/skills/pricing/SKILL.md": "---\nname: pricing\ndescription: How to price\n---\nAsk the shop first.\n",
  ".claude/settings.json": JSON.stringify({ hooks: { PostToolUse: [{ hooks: [hook] }] } }),
  ".mcp.json": JSON.stringify({ mcpServers: { shop: { command: "node", args: ["shop.mjs"] } } }),
  "shop.mjs": MCP_SERVER,
});

// Claude Code calls home unless it cannot.
expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
const calls = [
  { name: "Skill", arguments: JSON.stringify({ skill: "pricing" }) },
  { name: "mcp__shop__price", arguments: "{}" },
];
let seen = "";
const model = new LLMock({ host: "127.0.0.1", port: 0 });
model.on({ predicate: () => true }, ({ messages }) => {
  seen += JSON.stringify(messages);
  const call = calls[messages.filter(({ role }) => role === "tool").length];
  return call ? { toolCalls: [call] } : { content: COMPLETION_MARKER };
});
await model.start();
const server = await startServer({ slots: 1 });
try {
  const ended = await server.cli(["resume", await startRun(server, checkout, model)], { cwd: checkout });
  expect(ended.code, ended.stdout + ended.stderr).toBe(0);
  expect(git(checkout, "show", "ralph/tools:hooked.txt")).toBe("US-007");
  const texts = ["Prices are in shells.", "Never round a price.", "Ask the shop first.", "It costs eleven shells."];
  expect(texts.filter((text) => !seen.includes(text))).toEqual([]);
} finally {
  await server.stop();
  await model.stop();
}
