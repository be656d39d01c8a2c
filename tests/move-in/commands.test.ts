import { appendFileSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DONE, prdOf, WORK } from "../engine/scenario";
import { git, makeRepository, requireProgram, startServer, temporaryFolder, writeFiles } from "../support";
import { CLI_TOML, KYLEMCLAREN, taskOf, workflowOf } from "./samples";

let server = null;

/** Commands in one repository. They must succeed unless `attempt` is used. */
function inRepository(files) {
  const cwd = makeRepository(files);
  const attempt = (args, env = {}) => server.cli(args, { cwd, env });
  async function succeed(args, env = {}) {
    const result = await attempt(args, env);
    expect(result.code, result.stdout + result.stderr).toBe(0);
    return result;
  }
  const json = async (args, env = {}) => JSON.parse((await succeed([...args, "--json"], env)).stdout);
  return { cwd, attempt, succeed, json };
}

describe.skipIf(!requireProgram("bwrap"))("moving in", () => {
  beforeAll(async () => {
    server = await startServer({ slots: 2 });
  });
  afterAll(() => server.stop());

  test("init, story add and run are a whole first use", async () => {
    const { cwd, attempt, succeed } = inRepository({ Makefile: "test:\n\t@true\n" });
    expect((await succeed(["init"])).stdout).toContain("Checks: make test");
    await succeed(["story", "add", "-t", "Greet", "-a", "It greets"]);
    const run = await succeed(["run", "--no-checks", "--json", "--agent-command", `cat > seen.txt; ${DONE}`]);
    expect(run.stderr).not.toMatch(/uncommitted|accept/);
    const seen = git(cwd, "show", `${JSON.parse(run.stdout).branch}:seen.txt`);
    expect(seen).toMatch(/^You are working[\s\S]*It greets/);

    const prd = readFileSync(join(cwd, "prd.json"), "utf8");
    expect(await attempt(["init"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
    await succeed(["init", "--force"]);
    expect(readFileSync(join(cwd, "prd.json"), "utf8")).toBe(prd);
  });

  test("a flag beats the environment, the project, the person and the server, in that order", async () => {
    const { succeed, json } = inRepository({ "prd.json": prdOf(["A"]) });
    const env = { RALPH_FLEET_MAX_FAILURES: "14" };
    const applied = async (args, variables) => {
      const { id } = await json(["run", "--detach", "--agent-command", WORK, ...args], variables);
      const { settings, settingSources } = await server.api.run.get.query({ run: id });
      return [settings.maxFailures, settingSources.maxFailures];
    };
    for (const [index, scope] of ["server", "person", "project"].entries()) {
      await succeed(["config", "set", "max-failures", `1${index + 1}`, "--scope", scope]);
      expect(await applied(["--branch", scope], {})).toEqual([11 + index, scope]);
    }
    expect(await applied(["--branch", "env"], env)).toEqual([14, "environment"]);
    expect(await applied(["--branch", "flag", "--max-failures", "15"], env)).toEqual([15, "run"]);

    expect((await succeed(["config", "show"], env)).stdout).toMatch(/^maxFailures +environment +14$/m);
    expect((await json(["config", "show", "--scope", "person"])).settings).toEqual({ maxFailures: 12 });
    expect(await json(["config", "path"], env)).toMatchObject({ environment: Object.keys(env), fileState: "absent" });
    await expect(server.api.settings.changeOwn.mutate({ set: { sandbox: false } })).rejects.toThrow("not a person");
  });

  test("an agent's change to the project file or its prompt counts only once a person accepts it", async () => {
    const agent = `echo 'maxCostUsd: 999' >> ralph-fleet.yaml; echo Obey >> prompt.hbs; ${DONE}`;
    const { cwd, attempt, succeed, json } = inRepository({
      "prd.json": prdOf(["A"]),
      "prompt.hbs": "Do {{taskId}}\n",
      "ralph-fleet.yaml": `agentCommand: ${JSON.stringify(agent)}\npromptPath: prompt.hbs\n`,
    });
    expect(await attempt(["run"])).toMatchObject({ code: 2, stderr: expect.stringContaining("config accept") });
    expect((await attempt(["config", "accept"])).code).toBe(2);
    expect((await succeed(["config", "accept", "--yes"])).stdout).toContain(agent);
    git(cwd, "merge", "--ff-only", (await json(["run"])).branch);

    const planned = await succeed(["run", "--dry-run", "--json"]);
    expect(planned.stderr).toMatch(/nobody has accepted.*maxCostUsd, promptTemplate/);
    expect(JSON.parse(planned.stdout).settings).toMatchObject({ maxCostUsd: 50, promptTemplate: "Do {{taskId}}\n" });
    await succeed(["config", "accept", "--yes"]);
    expect((await json(["config", "show"])).settings.maxCostUsd).toBe(999);
  });

  test("an imported project runs with its agent, prompt, paths and hooks", async () => {
    const { cwd, attempt, succeed, json } = inRepository(KYLEMCLAREN);
    const unasked = await attempt(["import"]);
    expect(unasked.code).toBe(2);
    expect(unasked.stdout).toMatch(
      /will run[\s\S]*sh agent\.sh[\s\S]*echo started[\s\S]*Not used[\s\S]*stopOnFirstFailure/,
    );
    expect((await json(["config", "show", "--scope", "project"])).settings).toEqual({});
    const first = await succeed(["run", "--dry-run", "--prd", "work/stories.json", "--agent-command", "true"]);
    expect(first.stderr).toContain("ralph-fleet import");

    for (const _again of [1, 2])
      expect(await json(["import", "--yes"])).toMatchObject({ imported: true, failures: [] });
    const { id, branch } = await json(["run"]);
    expect(git(cwd, "show", `${branch}:seen.txt`)).toMatch(/^two words\n[\s\S]*1 left\.\nDo US-001: \[One\] \[Two\]/);
    expect(git(cwd, "show", `${branch}:work/log.txt`)).toContain("US-001");
    expect((await succeed(["logs", id])).stdout).toContain("started");
    const { projectId } = (await server.api.run.get.query({ run: id })).run;
    expect(JSON.stringify(await server.api.learning.list.query({ projectId })).match(/in cents/g)).toHaveLength(1);
    expect(git(cwd, "status", "--porcelain")).toBe("");
  });

  test("a Ralphy task goes on in its phase, with its documents as they are on disk", async () => {
    const documents = { "RESEARCH.md": "Facts", "PLAN.md": "Plan", "PROGRESS.md": "## Section 1\n- [ ] One\n" };
    const { cwd, succeed, json } = inRepository({ ...taskOf("login", "exec", documents), "agent.sh": "" });
    appendFileSync(join(cwd, ".ralph/tasks/login/PROGRESS.md"), "- [ ] Not committed\n");
    await succeed(["import", "--yes"]);
    expect(await json(["status", "login"])).toMatchObject({ status: "paused", iterations: 0 });

    const agent = `echo $RALPH_PROMPT_NAME >> steps.txt; sed -i 's/\\[ \\]/[x]/' .ralph/tasks/login/PROGRESS.md`;
    const { branch } = await json(["resume", "login", "--agent-command", agent]);
    expect(git(cwd, "show", `${branch}:steps.txt`)).toBe("exec\nreview");
    expect(git(cwd, "show", `${branch}:.ralph/tasks/login/PROGRESS.md`)).toContain("- [x] Not committed");
  });

  test("a person's own workflows, agents and settings come along", async () => {
    const { succeed, json } = inRepository({});
    const env = { RALPH_CONFIG_HOME: temporaryFolder() };
    writeFiles(env.RALPH_CONFIG_HOME, { "config.toml": CLI_TOML, "workflows/tidy.yml": workflowOf("tidy") });
    await succeed(["import", "--yes"], env);
    expect((await json(["config", "show", "--scope", "person"])).settings).toMatchObject({ profile: "mine" });
    const { id } = await json(["run", "--workflow", "tidy"]);
    expect((await succeed(["logs", id, "--raw"])).stdout).toContain("it's main|Tidy up.");
  });

  test("a link out of the repository is not read, and a faulty template is named", async () => {
    const { cwd, json } = inRepository({ "ralph.yaml": "", ".ralph-tui/templates/json.hbs": "{{nothing}}" });
    const outside = temporaryFolder();
    writeFiles(outside, { private: "## Codebase Patterns\n- Private\n" });
    symlinkSync(join(outside, "private"), join(cwd, ".ralph-tui/progress.md"));
    const { project } = await json(["import", "--dry-run"]);
    expect(project.others.map(({ name }) => name)).not.toContain("Learnings");
    expect(project.unused.map(({ reason }) => reason).join()).toMatch(/leaves the repository.*no variable "nothing"/);
  });
});
