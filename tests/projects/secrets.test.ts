import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { objectId } from "@/server/hub/object-writer";
import { DONE, prdOf, startScenario, statuses, WORK, watchRun } from "../engine/scenario";
import { git, makeRepository, requireProgram, startServer, writeFiles } from "../support";
import type { TestServer } from "../support/server";

const SECRET = "s3cret-of-the-shop-41";
const variables = [{ name: "SHOP_KEY", value: SECRET, isSecret: true }];
const ENV = `API_TOKEN=${SECRET}\n`;

describe.skipIf(!requireProgram("bwrap"))("secrets", () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  /** Leaks in its first iteration, and in the second prints its prompt and mends that. */
  const leaking = (leak) => `if [ $RALPH_STORY_ITERATION = 1 ]; then ${leak}; ${DONE}; else cat; rm leak*; ${WORK}; fi`;

  test.each([
    ["text", 'echo "key = $SHOP_KEY" >leak', "leak holds the secret SHOP_KEY"],
    ["binary file", 'printf "\\0\\377%s\\0" "$SHOP_KEY" >leak', "leak holds the secret SHOP_KEY"],
    ["large file", '{ head -c 70000000 /dev/zero; echo "$SHOP_KEY"; } >leak', "leak holds the secret SHOP_KEY"],
    ["Basic header", 'printf "me:$SHOP_KEY" | base64 >leak', "leak holds the secret SHOP_KEY"],
    ["symlink", 'ln -s "$SHOP_KEY" leak', "leak holds the secret SHOP_KEY"],
    ["name", 'touch "leak-$SHOP_KEY"', "leak-[redacted] holds the secret SHOP_KEY"],
  ])("one in a %s goes back to the agent by name", async (_kind, leak, reason) => {
    const run = await startScenario(server, { stories: ["A"], agent: leaking(leak), variables });
    const detail = await run.rest();
    expect(statuses(detail)).toEqual({ A: "done" });
    expect((await run.outputs("A"))[1]).toContain(`A secret cannot be committed: ${reason}.`);
    expect(run.hub("ls-tree", "--name-only", detail.run.head)).toBe("A.txt\nprd.json\nprogress.txt");
    expect(JSON.stringify(await server.api.run.activity.query({ run: run.run }))).not.toContain(SECRET);
  });

  test("the diff of refused work does not show it", async () => {
    const agent = leaking('echo "key = $SHOP_KEY" >leak');
    const scenario = await startScenario(server, { stories: ["A"], agent, variables });
    await scenario.rest();
    const after = objectId("blob", Buffer.from(`key = ${SECRET}\n`));
    const { hunks } = await server.api.diff.file.query({ run: scenario.run, before: null, after });
    expect(hunks).toMatchObject([{ lines: ["+key = [redacted]"] }]);
  });

  test("learnings lose it, and a file that had it before may still be changed", async () => {
    const agent = `printf '## Learnings\\n- The key is %s\\n' "$SHOP_KEY" >>progress.txt; echo more >>old.txt; ${DONE}`;
    const run = await startScenario(server, { stories: ["A"], agent, variables, files: { "old.txt": `${SECRET}\n` } });
    expect(statuses(await run.rest())).toEqual({ A: "done" });
    expect(run.file("progress.txt")).toContain("The key is [redacted]");
    expect(JSON.stringify(await server.api.learning.list.query({ projectId: run.input.projectId }))).not.toContain(
      SECRET,
    );
  });

  test("a project's file is write-only, reaches checks without the model's key, and cannot land as a copy", async () => {
    const { id: projectId } = await server.api.project.add.mutate({
      source: makeRepository({ "prd.json": prdOf(["A"]) }),
    });
    await server.api.project.setFile.mutate({ projectId, path: ".env", base64: btoa(ENV) });
    await server.api.variable.set.mutate({
      projectId,
      name: "ANTHROPIC_API_KEY",
      value: "dummy-model-key",
      isSecret: true,
    });
    expect(await server.api.project.files.query({ projectId })).toEqual([
      { path: ".env", updatedAt: expect.any(Number) },
    ]);
    const checks = [{ command: 'grep -q API_TOKEN .env && test -z "$ANTHROPIC_API_KEY"' }];
    const settings = { agentCommand: leaking("cp .env leak-1; cut -d= -f2 .env >leak-2"), checks };
    const started = await server.api.run.start.mutate({ projectId, prds: [{ path: "prd.json" }], settings });
    const run = watchRun(server, started.run);
    expect((await run.rest()).stories).toMatchObject([{ status: "done", proof: "verified" }]);
    expect((await run.outputs("A"))[1]).toContain(
      "leak-1 is a copy of the secret file .env, leak-2 holds the secret API_TOKEN in .env.",
    );

    await server.api.project.setFile.mutate({ projectId, path: "prd.json", base64: btoa(ENV) });
    await expect(server.api.project.startTest.mutate({ projectId })).rejects.toThrow("prd.json is committed");
  });

  test("run --secret-file sends a local one, and a person cannot hand it back either", async () => {
    const cwd = makeRepository({ "prd.json": prdOf(["A"]) });
    writeFiles(cwd, { ".env": ENV });
    const ran = await server.cli(
      ["run", "--secret-file", ".env", "--agent-command", "cat .env", "--once", "--verbose", "--name", "own"],
      { cwd },
    );
    expect(ran.stdout).toContain("API_TOKEN=[redacted]");
    expect(ran.stdout).not.toContain("uncommitted");

    const { takeover } = JSON.parse((await server.cli(["takeover", "own", "A", "--json"], { cwd })).stdout);
    git(cwd, "switch", takeover.branch);
    git(cwd, "add", ".env");
    git(cwd, "commit", "-m", "Add it");
    const back = await server.cli(["handback", "own", "A"], { cwd });
    expect(back).toMatchObject({ code: 2, stderr: expect.stringContaining(".env is a secret file") });
    const missing = await server.cli(["run", "--secret-file", "nowhere.env"], { cwd });
    expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining("There is no such file") });
  });
});
