import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parsePrd } from "@/core/prd/parse";
import { makeRepository, runCli, temporaryFolder, writeFiles } from "../support";

const SKILLS = ["ralph-fleet-beads", "ralph-fleet-prd", "ralph-fleet-prd-json"];
const textOf = (name) => readFileSync(`skills/${name}/SKILL.md`, "utf8");

test.each([
  ["ralph-fleet-prd", "markdown", "prd.md"],
  ["ralph-fleet-prd-json", "json", "prd.json"],
])("the form that %s teaches is one that we read", (name, language, path) => {
  const text = textOf(name).split(`\`\`\`${language}\n`)[1].split("```")[0];
  const { name: title, stories } = parsePrd({ path, text });
  expect(title).toBe("Export invoices");
  expect(stories.map(({ id, dependsOn }) => [id, ...dependsOn])).toEqual([["US-001"], ["US-002", "US-001"]]);
  expect(stories[1].acceptanceCriteria).toContain("A malformed month gives status 400");
});

test("skills go to the agents in use or to those named, and an edited copy is replaced only with --force", async () => {
  const HOME = temporaryFolder("user");
  const skills = (...args) => runCli(["skills", ...args], { env: { HOME } });
  const refusal = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
  expect(await skills("install")).toMatchObject(refusal("Name one with --agent"));
  expect(await skills("install", "--agent", "claude,nobody")).toMatchObject(refusal('"nobody"'));
  expect(readdirSync(HOME)).toEqual([]);

  const own = ".codex/skills/ralph-fleet-prd/SKILL.md";
  writeFiles(HOME, { [own]: "Mine." });
  expect(await skills("install")).toMatchObject(refusal(own));
  expect((await skills("install", "--agent", "Claude")).code).toBe(0);
  expect(readdirSync(join(HOME, ".claude/skills"))).toEqual(SKILLS);
  const listed = JSON.parse((await skills("list", "--json")).stdout).skills;
  expect(listed.map(({ name, agents }) => [name, ...agents.map(({ state }) => state)])).toEqual([
    [SKILLS[0], "installed", "not installed"],
    [SKILLS[1], "installed", "differs"],
    [SKILLS[2], "installed", "not installed"],
  ]);

  await skills("install", "ralph-fleet-prd", "--force");
  expect(readFileSync(join(HOME, own), "utf8")).toBe(textOf("ralph-fleet-prd"));
  expect(readdirSync(join(HOME, ".codex/skills"))).toEqual(["ralph-fleet-prd"]);
});

test("--local installs into the repository", async () => {
  const cwd = makeRepository({ "src/a.js": "" });
  await runCli(["skills", "install", "--local", "--agent", "codex"], { cwd: join(cwd, "src") });
  expect(existsSync(join(cwd, ".agents/skills/ralph-fleet-beads/SKILL.md"))).toBe(true);
});
