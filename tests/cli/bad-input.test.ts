import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageVersion } from "@/node/package";
import { git, makeRepository, runCli, temporaryFolder, writeFiles } from "../support";
import { prdOf, repositoryFor } from "./fixtures";

const repository = repositoryFor("fine", [{}], {
  "cycle.json": prdOf("cycle", [{ dependsOn: ["US-1"] }]),
  "settings.json": '{ "checks": [{ "command": "true", "timeoutMs": "soon" }] }',
});

async function expectRefusal(args, message, { cwd = repository, env = {} } = {}) {
  const home = temporaryFolder("data");
  const { code, stdout, stderr } = await runCli(args, { cwd, env: { RALPH_FLEET_HOME: home, ...env } });
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(readdirSync(home), "no server was started").toEqual([]);
}

test.each([
  ["frobnicate", "unknown command"],
  ["run --max-iteration 3", "unknown option"],
  ["run --parallel 0", "from 1 to 256"],
  ["run --max-cost free", "US dollars"],
  ["run --max-runtime 30", "with its unit"],
  ["run --check=", "It is empty"],
  ["run --idle-timeout 0", "--idle-timeout"],
  ["run --agent claude --agent-command true", "cannot be used with"],
  ["run --workflow flow.yaml", "Cannot read flow.yaml"],
  ["run prd.json", "--prd prd.json"],
  ["run --story ,", "It is empty"],
  ["run --env NOT_SET", "not set"],
  ["run --branch a..b", "not a name that git accepts"],
  ["run --prd missing.json", "no such file"],
  ["run --json --prd cycle.json", "cycle.json, line 4, column 5: The dependencies form a cycle: US-1 -> US-1"],
  ["run --settings settings.json", "settings.json, checks.0.timeoutMs"],
  ["run --name=", "It is empty"],
  ["serve --host=", "It is empty"],
  ["status --project-dir nowhere", "no such folder"],
  ["prd convert prd.json --to yaml", "json, markdown"],
  ["worker --url http://127.0.0.1:1", "needs a token"],
])("%s exits with 2 and starts nothing", (command, message) => expectRefusal(command.split(" "), message));

test("run says what a folder lacks", async () => {
  const folder = temporaryFolder();
  writeFiles(folder, { "prd.json": prdOf("new") });
  await expectRefusal(["run"], "not in a git repository", { cwd: folder });
  await expectRefusal(["run"], "--prd FILE", { cwd: makeRepository() });
  const several = makeRepository({ "tasks/prd-a.md": "- [ ] a", "tasks/prd-b.md": "- [ ] b" });
  await expectRefusal(["run"], "several PRDs: tasks/prd-a.md, tasks/prd-b.md", { cwd: several });
});

test("a SHA-256 repository is refused by name", async () => {
  const cwd = temporaryFolder();
  writeFiles(cwd, { "prd.json": prdOf("new") });
  git(cwd, "init", "--object-format=sha256");
  git(cwd, "commit", "--allow-empty", "-m", "Start");
  await expectRefusal(["run"], "uses SHA-256", { cwd });
});

test("a named server needs a token", () =>
  expectRefusal(["list"], "RALPH_FLEET_TOKEN", { env: { RALPH_FLEET_URL: "http://127.0.0.1:1" } }));

test("a file in another encoding is refused, not garbled", async () => {
  writeFileSync(join(repository, "latin.md"), Buffer.from("- [ ] Café", "latin1"));
  await expectRefusal(["prd", "convert", "latin.md", "--to", "json"], "not UTF-8");
});

test("prd convert prints the common form, and Markdown that gives it again", async () => {
  const cwd = temporaryFolder();
  writeFiles(cwd, { "plan.md": "# Plan\n- [x] T-1: One\n- [ ] T-2: Two (depends on T-1)\n" });
  const convert = async (file, to) => (await runCli(["prd", "convert", file, "--to", to, "--project-dir", cwd])).stdout;
  const json = await convert("plan.md", "json");
  const blank = { description: "", acceptanceCriteria: [], priority: 1, notes: "" };
  expect(JSON.parse(json)).toEqual({
    name: "Plan",
    description: "",
    branchName: "",
    userStories: [
      { ...blank, id: "T-1", title: "One", passes: true, dependsOn: [] },
      { ...blank, id: "T-2", title: "Two", passes: false, dependsOn: ["T-1"] },
    ],
  });
  writeFiles(cwd, { "again.md": await convert("plan.md", "markdown") });
  expect(await convert("again.md", "json")).toBe(json);
});

test("--version and --help succeed, and help shows no token", async () => {
  expect(await runCli(["--version"])).toMatchObject({ code: 0, stdout: `${packageVersion()}\n` });
  const help = await runCli(["worker", "--help"], { env: { RALPH_FLEET_WORKER_TOKEN: "hidden-token" } });
  expect(help).toMatchObject({ code: 0, stdout: expect.not.stringContaining("hidden-token") });
});
