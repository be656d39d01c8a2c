import { networkInterfaces } from "node:os";
import { LLMock } from "@copilotkit/aimock";
import { expect } from "@playwright/test";
import { git, makeRepository, startServer } from "../support";
import { DUMMY_KEY } from "./three-stories";

// Claude Code calls home unless it cannot.
expect(Object.keys(networkInterfaces())).toEqual(["lo"]);

const bash = (command) => ({
  toolCalls: [{ name: "Bash", arguments: JSON.stringify({ command, description: "Run it" }) }],
});

// The model runs the commands that the prompt gives it. It first misspells a route, and corrects that from the refusal.
const model = new LLMock({ host: "127.0.0.1", port: 0 });
model.on({ predicate: () => true }, ({ messages }) => {
  const said = JSON.stringify(messages);
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.stringify(content));
  const offered = (event) => new RegExp(`\`(\\$RALPH_BIN emit ${event}[^\`]*)\``).exec(said)[1];
  if (results.at(-1)?.includes("Recorded")) return { content: "That is all for this iteration." };
  if (said.includes("compare the list with the request")) return bash(offered("loop-stop:ok"));
  if (results.length === 0) return bash("cat progress.txt || $RALPH_BIN emit loop-route wroker");
  if (results[0].includes("The routes are")) return bash(`echo '- [ ] greet' > progress.txt; ${offered("loop-route")}`);
  return bash("echo hello > greeting; echo '- [x] greet' > progress.txt; $RALPH_BIN emit learned a greeting is short");
});
await model.start();
const server = await startServer({ slots: 1 });
try {
  const cwd = makeRepository();
  const agent = ["--agent", "claude", "--model", "claude-sonnet-4-5", "--max-iterations", "4"];
  const signIn = ["--env", "ANTHROPIC_API_KEY", "--env", `ANTHROPIC_BASE_URL=${model.url}`];
  const { code, stdout, stderr } = await server.cli(
    [
      "run",
      "--workflow",
      "task-based",
      ...agent,
      ...signIn,
      "--check",
      "test ! -e greeting || grep -q hello greeting",
      "--json",
      "Greet",
    ],
    { cwd, env: { ANTHROPIC_API_KEY: DUMMY_KEY } },
  );
  expect(code, stderr).toBe(0);
  expect((await server.api.workflow.events.query({ run: JSON.parse(stdout).id })).reverse()).toMatchObject([
    { step: "worker", events: [{ event: "loop-route", body: "worker" }] },
    { step: "worker", events: [{ event: "learned", body: "a greeting is short" }] },
    { step: "verify", events: [{ event: "loop-stop:ok", body: "progress-complete" }] },
  ]);
  expect(git(cwd, "show", "ralph/greet:greeting")).toBe("hello");
} finally {
  await server.stop();
  await model.stop();
}
