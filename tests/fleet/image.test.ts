import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "@/node/package";

const read = (path) => readFileSync(join(packageRoot, path), "utf8");

test("the worker image pins each agent to a version that the docs name as tested", () => {
  const [, agents] = /^ARG AGENTS="(.+)"$/m.exec(read("Dockerfile"));
  const tested = read("docs/agents.md").match(/(?<=\| )\d+\.\d+\.\d+/g);
  for (const agent of agents.split(" ")) expect(tested, agent).toContain(agent.split("@").at(-1));
});
