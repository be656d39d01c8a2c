// Claude Code as a person's own agent, with the configuration that `mcp install` wrote.
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { LLMock } from "@copilotkit/aimock";
import { expect } from "@playwright/test";
import { makeRepository, runProgram, startServer, temporaryFolder } from "../support";
import { DUMMY_KEY } from "./three-stories";

expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
const TOOL = "mcp__ralph-fleet__ralph_create_task";
const model = new LLMock({ host: "127.0.0.1", port: 0 });
model.on({ predicate: () => true }, ({ messages }) => {
  const result = messages.find((message) => message.role === "tool");
  const input = { name: "login", prompt: "Add a login", engine: "claude" };
  return result
    ? { content: JSON.stringify(result.content) }
    : { toolCalls: [{ name: TOOL, arguments: JSON.stringify(input) }] };
});
await model.start();
const server = await startServer({ slots: 1 });
try {
  const configured = temporaryFolder("configured");
  expect((await server.cli(["mcp", "install"], { env: { HOME: configured } })).code).toBe(0);
  const args = ["-p", "Make the task", "--mcp-config", join(configured, ".claude.json"), "--allowedTools", TOOL];
  const env = { HOME: temporaryFolder("empty"), ANTHROPIC_API_KEY: DUMMY_KEY, ANTHROPIC_BASE_URL: model.url };
  const { stdout, stderr } = await runProgram("claude", args, { cwd: makeRepository({ "README.md": "Shop\n" }), env });
  expect(stdout, stderr).toContain("ralph-tasks/login");
  expect((await server.api.run.list.query({})).runs).toMatchObject([{ name: "login", status: "paused" }]);
} finally {
  await Promise.all([server.stop(), model.stop()]);
}
