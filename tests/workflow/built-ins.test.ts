import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { prdOf, WORK, watchRun } from "../engine/scenario";
import {
  git,
  makeRepository,
  requireProgram,
  startServer,
  type TestServer,
  temporaryFolder,
  writeFiles,
} from "../support";
import { ANY_REQUEST, byStep, PHASES_AGENT, tick, yamlOf } from "./fixtures";

describe.skipIf(!requireProgram("bwrap"))("workflows through the real stack", () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer({ slots: 2 });
  });
  afterAll(() => server?.stop());

  /** Follows a run with the command line. */
  async function follow(cwd, args, options = {}) {
    const { code, stdout, stderr } = await server.cli([...args, "--json"], { cwd, ...options });
    expect(code, stderr).toBeLessThan(2);
    const summary = JSON.parse(stdout);
    const { run } = await server.api.run.get.query({ run: summary.id });
    const watched = watchRun(server, run);
    const iterations = (await server.api.workflow.events.query({ run: run.id })).reverse();
    const promptOf = async ({ jobId }) => (await server.api.evidence.prompt.query({ jobId })).prompt;
    return {
      ...{ ...watched, ...summary, code, iterations },
      steps: iterations.map(({ step }) => step).join(" "),
      prompts: await Promise.all(iterations.map(promptOf)),
      file: (path) => git(cwd, "show", `${summary.branch}:${path}`),
    };
  }
  const run = (cwd, workflow, agent, args, options) =>
    follow(cwd, ["run", "--workflow", workflow, "--agent-command", agent, ...args], options);
  const CHECK = ["--check", "test ! -e broken"];

  test("prd", async () => {
    const result = await run(makeRepository({ "prd.json": prdOf(["A"]) }), "prd", WORK, CHECK);
    expect(result).toMatchObject({ code: 0, steps: "implement" });
  });

  test("bare repeats the request from stdin, and its stop holds only once the checks pass", async () => {
    const agent = `echo $RALPH_ITERATION >> log; case $RALPH_ITERATION in 2) touch broken ;; 3) rm broken ;; esac
      [ $RALPH_ITERATION = 1 ] || $RALPH_BIN emit loop-stop:ok all done`;
    const result = await run(makeRepository(), "bare", agent, CHECK, { input: "Count {up}\n" });
    expect(result).toMatchObject({ code: 0, branch: "ralph/count-up", steps: "main main main" });
    expect(result.prompts).toEqual(["Count {up}\n", "Count {up}\n", expect.stringContaining("A check failed")]);
    expect(await result.subjects()).toEqual(["main: Count {up}", "main: Count {up}"]);
    expect(result.file("log")).toBe("1\n2\n3");
    expect(await result.story("TASK")).toMatchObject({ proof: "verified", detail: "all done" });
  });

  test("dbv keeps its plan where --planfile says, even if that is ignored, and drops what a reader changes", async () => {
    const agent = byStep({
      dispatch: `touch stray; if [ ! -e todo.md ]; then emit loop-route decompose
        elif grep -qF '[ ]' todo.md; then emit loop-route build; else emit loop-route verify; fi`,
      decompose: "echo '- [ ] one' > todo.md",
      build: `touch built; ${tick("todo.md")}`,
      verify: "emit loop-stop:ok verification-passed",
    });
    const result = await run(makeRepository({ ".gitignore": "todo.md\n" }), "dbv", agent, [
      ...CHECK,
      "--planfile",
      "todo.md",
      "Build it",
    ]);
    expect(result).toMatchObject({ code: 0, steps: "dispatch decompose dispatch build dispatch verify" });
    expect(result.hub("ls-tree", "--name-only", result.branch)).toBe(".gitignore\nbuilt\ntodo.md");
    expect(result.prompts[0]).toContain("The plan in todo.md");
  });

  test("task-based owns progress.txt, and reads its request from --file", async () => {
    const cwd = makeRepository({ "request.md": "\uFEFF# Two things\r\n" });
    const agent = byStep({
      worker: `[ -e progress.txt ] || printf -- '- [ ] a\\n- [ ] b\\n' > progress.txt; ${tick("progress.txt")}
        ! grep -qF '[ ]' progress.txt || emit loop-route worker`,
      verify: "emit loop-stop:ok progress-complete",
    });
    const result = await run(cwd, "task-based", agent, ["--file", "request.md"]);
    expect(result).toMatchObject({ code: 0, branch: "ralph/two-things", steps: "worker worker verify" });
    expect(result.file("progress.txt")).toBe("- [x] a\n- [x] b");
  });

  test("pdd talks to a person, and hands back its documents", async () => {
    const cwd = makeRepository();
    const agent = byStep({
      pdd: `mkdir -p docs/planning/x; case $prompt in
        *"> For cooks"*) echo '- [ ] Build' > docs/planning/x/plan.md; echo '<promise>COMPLETE</promise>' ;;
        *) echo Idea > docs/planning/x/rough-idea.md; echo 'Who is it for?' ;; esac`,
    });
    const asked = await run(cwd, "pdd", agent, ["A recipe book"]);
    expect(asked.status).toBe("needs_attention");
    expect((await server.cli(["answer", asked.id, "TASK", "For cooks"], { cwd })).code).toBe(0);
    const result = await follow(cwd, ["resume", asked.id]);
    expect([result.code, result.file("docs/planning/x/rough-idea.md")]).toEqual([0, "Idea"]);
    expect(await server.api.workflow.documents.query({ run: result.id })).toMatchObject([
      { path: "docs/planning/x/plan.md", ticked: 0, total: 1 },
      { path: "docs/planning/x/rough-idea.md" },
    ]);
  });

  test("phases stops after planning, takes a checklist, resumes by name, and sends findings back", async () => {
    const cwd = makeRepository();
    const planned = await run(cwd, "phases", PHASES_AGENT, [
      ...CHECK,
      "--no-execute",
      "--name",
      "words",
      "Write words",
    ]);
    expect(planned).toMatchObject({ status: "stopped", steps: "research plan" });
    expect((await server.cli(["phase", "words"], { cwd })).stderr).toContain("PROGRESS.md has 2 open items");
    expect((await server.cli(["checklist", "apply", "words", "nope"], { cwd })).stderr).toContain(
      "static, tests, deploy",
    );
    await server.cli(["checklist", "apply", "words", "deploy"], { cwd });
    expect((await server.cli(["checklist", "list", "words"], { cwd })).stdout).toMatch(/deploy +Deployment +applied/);
    const result = await follow(cwd, ["resume", "words"]);
    expect(result).toMatchObject({ code: 0, steps: "research plan exec exec exec exec exec review exec review" });
    expect(result.prompts[8]).toContain('PROGRESS.md contains "⚠"');
    expect(result.file("PROGRESS.md")).toMatch(/Section 3 — Deployment[^⚠]*- \[x\] a typo$/);

    await server.cli(["phase", "words", "review"], { cwd });
    expect((await follow(cwd, ["resume", "words"])).steps).toBe(`${result.steps} review`);
  });

  test("a file of ralph-cli's runs with its options, its variables, and a wrong route refused at once", async () => {
    const options = { name: { help: "Whom to greet", value_name: "WHO" }, "out-file": { default: "out" } };
    const prompt = "{ralph-request} {ralph-option:name} {ralph-option:out-file} {ralph-env:PROJECT_DIR}";
    const text = yamlOf({ first: ["no-route-error", prompt], last: ["no-route-ok"] }, { ...ANY_REQUEST, options });
    const cwd = makeRepository({ "flow.yml": text });
    const agent = byStep({
      first: `emit loop-route lats 2> refusal || emit loop-route last; emit found "$SECRET"
        [ "$prompt" = "$(cat $RALPH_RUN_DIR/request.txt) --you out $RALPH_PROJECT_DIR" ] && [ "$PWD" = "$RALPH_PROJECT_DIR" ]`,
      last: "true",
    });
    const result = await run(cwd, "flow.yml", agent, ["--name", "--you", "--env", "SECRET", "Hello"], {
      env: { SECRET: "a-long-secret-value" },
    });
    expect(result).toMatchObject({ code: 0, steps: "first last" });
    expect(result.file("refusal")).toEqual(
      expect.stringMatching(/^There is no route "lats". The routes are: (first, last|last, first)$/),
    );
    expect(result.iterations[0].events).toEqual([
      { event: "loop-route", body: "last" },
      { event: "found", body: "[redacted]" },
    ]);

    const help = await server.cli(["run", "--workflow", "flow.yml", "--help"], { cwd });
    expect(help.stdout).toMatch(/--name <WHO> +Whom to greet \(required\)\n +--outfile <VALUE> +\(default: out\)/);
    const refusals = [
      [["Hello"], "needs --name WHO"],
      [["--name=x"], "There is no request"],
      [["--name=x", "Hello", "--file", "flow.yml"], "exactly one way"],
      [["--name=x", "Hello"], "exactly one way", "Hello too"],
      [["--name=x", "Hello", "--colour", "red"], "unknown option '--colour'"],
      [["--name=x", "Hello", "--push", "--agent-command", "true"], "does not follow the main branch"],
    ];
    for (const [args, message, input] of refusals) {
      const refused = await server.cli(["run", "--workflow", "flow.yml", ...args], { cwd, input });
      expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    }
  });

  test("a prompt mode is read afresh, takes in the main branch, and publishes only when asked", async () => {
    const cwd = makeRepository({ "PROMPT-build.md": "First wording\n", "shared.txt": "base\n" });
    const origin = temporaryFolder("origin");
    git(cwd, "tag", "v1.2.3");
    git(origin, "clone", "--bare", cwd, ".");
    git(cwd, "remote", "add", "origin", origin);
    const agent = byStep({
      main: `case $RALPH_ITERATION$prompt in 1*First*) echo ours > shared.txt ;; 4*) touch broken ;;
        *) rm -f broken; echo more >> log; echo '<promise>COMPLETE</promise>' ;; esac`,
      resolve: "[ $RALPH_ITERATION = 2 ] || echo both > shared.txt",
    });
    const first = await run(cwd, "build", agent, [
      ...CHECK,
      "--preamble",
      "Be brief.",
      "--once",
      "--land-on-main",
      "--push",
      "--tag",
    ]);
    expect(first.prompts).toEqual(["Be brief.\n\nFirst wording\n"]);
    expect(git(origin, "rev-parse", "main", "ralph/build", "1.2.4").split("\n")).toEqual(
      Array(3).fill(git(cwd, "rev-parse", "ralph/build")),
    );

    // Someone rewrites the main branch, so that it conflicts.
    writeFiles(cwd, { "shared.txt": "theirs\n" });
    git(cwd, "commit", "--all", "--message=Theirs");
    git(cwd, "push", "--force", "origin", "main");
    writeFiles(cwd, { "PROMPT-build.md": "Second wording\n" });
    const result = await follow(cwd, ["resume", "build"]);
    expect(result).toMatchObject({ code: 0, steps: "main resolve resolve main main" });
    expect(result.prompts[2]).toContain("Conflict markers are left in shared.txt");
    expect(result.prompts[3]).toBe("Be brief.\n\nSecond wording\n");
    expect(
      git(origin, "log", "--first-parent", "--format=%s %D", "--decorate-refs=refs/tags", "main").split("\n"),
    ).toEqual([
      "main: PROMPT-build.md tag: 1.2.6",
      "Merge the main branch tag: 1.2.5",
      "main: PROMPT-build.md tag: 1.2.4",
      "Start tag: v1.2.3",
    ]);
    expect(git(origin, "log", "-1", "--format=%s", "1.2.5^2")).toBe("Theirs");
    expect(git(origin, "show", "main:shared.txt")).toBe("both");

    const refs = git(origin, "for-each-ref");
    const quiet = await run(cwd, "PROMPT-build.md", agent, ["--branch", "quiet", "--once"]);
    writeFiles(cwd, { "news.txt": "news\n" });
    git(cwd, "add", "news.txt");
    git(cwd, "commit", "--message=News");
    await server.cli(["step", quiet.id, "main"], { cwd });
    const merged = await follow(cwd, ["resume", quiet.id]);
    expect([merged.file("news.txt"), merged.file("log"), git(origin, "for-each-ref")]).toEqual([
      "news",
      "more\nmore",
      refs,
    ]);
    const unchecked = await server.cli(["run", "--workflow", "build", "--agent-command", "true", "--tag"], { cwd });
    expect(unchecked.stderr).toContain("only for checked commits");
  });

  test("a restart from a half-resolved merge of the main branch finishes that merge", async () => {
    const cwd = makeRepository({ "PROMPT-build.md": "Build\n", "shared.txt": "base\n" });
    const agent = byStep({
      main: "[ $RALPH_ITERATION = 1 ] && echo ours > shared.txt || echo '<promise>COMPLETE</promise>'",
      resolve: "case $prompt in *'markers are left'*) echo both > shared.txt ;; *) touch begun ;; esac",
    });
    await run(cwd, "build", agent, ["--name", "half", "--once"]);
    writeFiles(cwd, { "shared.txt": "theirs\n" });
    git(cwd, "commit", "--all", "--message=Theirs");
    const first = await follow(cwd, ["resume", "half"]);
    const again = await follow(cwd, ["restart", first.id, "3"]);
    expect([again.code, again.steps, again.file("shared.txt")]).toEqual([0, "resolve resolve main", "both"]);
    expect(git(cwd, "rev-parse", `${again.branch}^@`)).toBe(git(cwd, "rev-parse", `${first.branch}^@`));
  });

  test("a workflow is edited into versions, and a run keeps the one that it started with", async () => {
    const cwd = makeRepository({ "PROMPT-plan.md": "Plan" });
    const cli = (args, editor) =>
      server.cli(["workflow", ...args], { cwd, env: { EDITOR: editor, TMPDIR: temporaryFolder("edit") } });
    expect((await cli(["edit", "bare"], "sed -i 's/\"{ralph-request}/\"One: {ralph-request}/'")).stdout).toContain(
      "version 1",
    );
    const started = await run(cwd, "bare", "true", ["--once", "Go"]);
    const broken = await cli(["edit", "bare"], "sed -i 's/route: main/route: mian/'");
    expect(broken).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/bare\.yaml:\d+:5: prompts\.main\.fallback-route/),
    });
    expect(readFileSync(/kept in (.*)\.$/m.exec(broken.stderr)[1], "utf8")).toContain("mian");
    await cli(["edit", "bare"], "sed -i s/One:/Two:/");
    expect((await follow(cwd, ["resume", started.id, "--max-iterations", "2"])).prompts).toEqual([
      "One: Go",
      "One: Go",
    ]);
    expect((await cli(["show", "bare", "--version", "1"])).stdout).toContain("One:");
    const { projectId } = (await started.get()).run;
    const text = (await cli(["show", "bare"])).stdout.replace("Two:", "Three:");
    await expect(server.api.workflow.save.mutate({ projectId, text, baseVersion: 1 })).rejects.toThrow(
      "has saved version 2",
    );
    const listed = async () =>
      JSON.parse((await cli(["list", "--json"])).stdout).workflows.map(
        ({ id, origin }) => `${id} ${origin.version ?? origin.kind}`,
      );
    expect(await listed()).toEqual([
      "bare 2",
      "dbv built_in",
      "pdd built_in",
      "phases built_in",
      "plan prompt_mode",
      "prd built_in",
      "task-based built_in",
    ]);
    await cli(["remove", "bare"]);
    expect(await listed()).toContain("bare built_in");
  });
});
