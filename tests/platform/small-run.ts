import { expect } from "vitest";
import { git, makeRepository } from "../support";
import type { TestServer } from "../support/server";

export const ONE_STORY = JSON.stringify({
  name: "Greeting",
  branchName: "ralph/greeting",
  userStories: [{ id: "US-001", title: "Greet", acceptanceCriteria: ["greeting.txt exists"], priority: 1 }],
});

/** Takes one story through the queue, the worker, the sandbox and a check to a branch. */
export async function expectSmallRunToLand(server: TestServer): Promise<void> {
  const cwd = makeRepository({ "prd.json": ONE_STORY });
  const agent = "echo hello > greeting.txt; echo '<promise>COMPLETE</promise>'";
  const args = ["run", "--agent-command", agent, "--check", "test -f prd.json", "--json"];
  const { code, stdout, stderr } = await server.cli(args, { cwd });
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ status: "completed", stories: [{ id: "US-001", status: "done" }] });
  expect(git(cwd, "show", "ralph/greeting:greeting.txt")).toBe("hello");
}
