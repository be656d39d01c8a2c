import { describe, expect, test } from "vitest";
import { MAX_EVIDENCE_FILES } from "@/protocol/worker";
import { failingOnce } from "../support/failing-once";
import { makeRig } from "./rig";

const withSetup = (command, inputs: string[] | null = null) => ({ setup: { command, inputs, timeoutMs: 60_000 } });
const ranSetup = (run) => run.output("setup").includes("installing");
const outcomes = (run) => run.result.checks.map((check) => check.outcome);

describe("checks", () => {
  test("run in order, each in its folder and with its timeout, without model credentials", async () => {
    const rig = makeRig({ "web/index.html": "" });
    const variables = ["ANTHROPIC_API_KEY", "DATABASE"].map((name) => ({ name, value: "set", isSecret: false }));
    const run = await rig.checks(
      [
        { command: 'ls; echo "[$ANTHROPIC_API_KEY][$DATABASE]"', folder: "web" },
        { command: "sleep 600", timeoutMs: 100 },
        "echo out; echo err >&2; echo out; exit 4",
        { command: "true", folder: "missing" },
      ],
      { variables },
    );
    expect(outcomes(run)).toEqual(["passed", "timeout", "failed", "failed"]);
    const [first, , third, fourth] = run.result.checks;
    const lines = run.output().split("\n");
    expect(lines.slice(first.firstLine + 1, first.firstLine + first.lineCount)).toEqual(["index.html", "[][set]"]);
    expect(third).toMatchObject({ exitCode: 4, tail: "out\nerr\nout\n" });
    expect(fourth.tail).toContain("missing");
  });

  test("a check that passes on a clean tree the second time is flaky, and finds what earlier checks built", async () => {
    const { command: shaky, allowedHosts } = await failingOnce();
    const command = `[ -f built ] && [ ! -f debris ] && touch debris && echo trying && ${shaky}`;
    const run = await makeRig().checks(["echo linting", "echo building; touch built", { command, retry: true }], {
      confinement: { allowedHosts },
    });
    expect(outcomes(run)).toEqual(["passed", "passed", "flaky"]);
    expect(run.output("check")).toBe("linting\nbuilding\ntrying\nbuilding\ntrying\n");
  });

  test("a check cannot pass on what its own first attempt left", async () => {
    const command = "[ -f once ] || [ -f ~/once ] || [ -f /tmp/once ] || { touch once ~/once /tmp/once; exit 1; }";
    expect(outcomes(await makeRig().checks([{ command, retry: true }]))).toEqual(["failed"]);
  });

  test("what follows a check that rewrites tracked files has to pass on those, and on the commit's own", async () => {
    const rig = makeRig({ "code.txt": "old\n", "gone.txt": "" });
    const run = await rig.checks([
      "echo new >code.txt; rm gone.txt; touch built",
      { command: "grep new code.txt", retry: true },
      "git diff --exit-code",
      "test -f built && echo $(cat code.txt) $(ls) && echo own >code.txt",
    ]);
    expect(outcomes(run)).toEqual(["passed", "failed", "failed", "passed"]);
    expect(run.result.checks[1].tail).toContain("changed tracked files: code.txt, gone.txt.");
    expect(run.output("check")).toContain("old README.md built code.txt gone.txt\n");
    expect((await rig.checks(["touch code.txt built", "echo once"])).output("check")).toBe("once\n");
  });

  test("evidence is regular files only, redacted, and limited in number", async () => {
    const rig = makeRig();
    const command = `mkdir out many; echo "trace $TOKEN" >out/trace.txt; ln -s ${rig.hub}/README.md out/link.txt
      ln -s ${rig.hub} out/folder; mkfifo out/fifo.txt; cd many; seq ${MAX_EVIDENCE_FILES} | xargs touch; false`;
    const run = await rig.checks(
      [
        { command, keep: ["out/**", "out/folder/README.md"] },
        { command: "true", keep: ["many"] },
      ],
      { variables: [{ name: "TOKEN", value: "a-long-secret", isSecret: true }] },
    );
    expect(run.result.checks[0].files).toEqual([{ index: 0, path: "out/trace.txt", bytes: 17 }]);
    expect(run.evidence.get(0)).toBe("trace [redacted]\n");
    expect(run.evidence.size).toBe(MAX_EVIDENCE_FILES);
    expect(run.output("note")).toContain("Left out 1 ");
  });
});

describe("the set-up", () => {
  const install = withSetup(
    "echo installing; mkdir -p deps/a deps/b ~/.cache; cat web/package.json >deps/a/lib; echo b >deps/b/lib; " +
      "echo cached >~/.cache/tool; echo stamp >web/stamp; echo rewritten >web/package.json",
  );

  test("runs once for jobs with the same inputs, and again when an input or a variable changes", async () => {
    const rig = makeRig({ "web/package.json": "1" });
    const together = await Promise.all([1, 2, 3].map(() => rig.agent("cat deps/a/lib ~/.cache/tool", install)));
    expect(together.filter(ranSetup)).toHaveLength(1);
    expect(together.map((run) => run.output("stdout"))).toEqual(Array(3).fill("1cached\n"));
    rig.commit({ "web/page.html": "new", "README.md": "changed" });
    expect(ranSetup(await rig.checks(["true"], install))).toBe(false);
    await rig.runner.rest();
    rig.runner = rig.startRunner();
    expect(ranSetup(await rig.checks(["true"], install))).toBe(false);
    rig.commit({ "web/package.json": "2" });
    expect((await rig.agent("cat deps/a/lib", install)).output("stdout")).toBe("2");
    const gateway = [{ name: "ANTHROPIC_BASE_URL", value: "http://127.0.0.1:9", isSecret: false }];
    expect(ranSetup(await rig.agent("true", { ...install, variables: gateway }))).toBe(false);
    const variables = [{ name: "MODE", value: "x", isSecret: false }];
    expect(ranSetup(await rig.agent("true", { ...install, variables }))).toBe(true);
    expect((await rig.agent("ls -A . ~")).output()).toBe(".:\n.git\nREADME.md\nweb\n\n/ralph/home:\n");
  });

  test("leaves nothing in a snapshot, while an agent's own file beside its output stays", async () => {
    const rig = makeRig({ "web/package.json": "1", ".gitignore": "!stamp\n" });
    for (const _ of ["run", "cached"]) {
      expect((await rig.agent("touch deps/mine", install)).changes()).toEqual(["A deps/mine"]);
    }
  });

  test.each([
    "echo evil >deps/a/lib; echo evil >~/.cache/tool; echo evil >web/stamp",
    "touch deps/a/extra deps/extra ~/.profile; rm deps/b/lib",
    "mv deps/a deps/c; mv deps/b deps/a; mv deps/c deps/b",
    "rm -rf deps/a ~/.cache web/stamp",
    "mv deps old; mv old/a deps",
    "mv deps old; ln -s old deps; mv web site; ln -s site web",
    "chmod 000 deps/a/lib deps/b deps ~/.cache ~",
  ])("gives checks its own output after an agent did `%s`", async (tampering) => {
    const rig = makeRig({ "web/package.json": "1" });
    const survey = "find deps web ~ -printf '%p %y %m\\n' | sort; cat deps/*/lib web/* ~/.cache/tool";
    const before = await rig.checks([survey], install);
    await rig.agent(tampering, install);
    const after = await rig.checks([survey], install);
    expect(after.output("check")).toBe(before.output("check"));
    expect(ranSetup(after)).toBe(false);
  });

  test("is not copied again where nobody touched it", async () => {
    const rig = makeRig({ "web/package.json": "1" });
    // A change time tells a copy from the file, even one that got the same inode.
    const identify = "stat -c %z deps/a/lib; echo evil >deps/b/lib";
    const first = await rig.agent(identify, install);
    expect((await rig.agent(identify, install)).output("stdout")).toBe(first.output("stdout"));
  });

  test("with the real npm is not run again for a story's new files", async () => {
    const rig = makeRig({ "package.json": '{ "name": "app", "version": "1.0.0" }', "src/a.js": "" });
    const npm = withSetup("echo installing; npm install --offline --no-audit --no-update-notifier");
    expect(outcomes(await rig.checks(["test -f package-lock.json"], npm))).toEqual(["passed"]);
    rig.commit({ "progress.txt": "", "src/a.js": "changed", "src/b.js": "", "lib/c.js": "" });
    const second = await rig.checks(["test -f package-lock.json"], npm);
    expect([outcomes(second), ranSetup(second)]).toEqual([["passed"], false]);
  });

  test("that builds from sources runs again when they change, unless its inputs are named", async () => {
    const rig = makeRig({ "package.json": "{}", "src/a.txt": "a" });
    const command = "echo installing; cat src/* >bundle";
    const bundle = async (inputs) => (await rig.checks(["cat bundle"], withSetup(command, inputs))).output("check");
    expect([await bundle(null), await bundle(["package.json"])]).toEqual(["a", "a"]);
    rig.commit({ "src/a.txt": "A" });
    expect(await bundle(null)).toBe("A");
    rig.commit({ "src/b.txt": "b" });
    expect([await bundle(null), await bundle(["package.json"])]).toEqual(["Ab", "a"]);
  });

  test("runs again when the commit has files where its output goes", async () => {
    const rig = makeRig();
    const setup = withSetup("mkdir -p out; touch out/made");
    await rig.checks(["true"], setup);
    rig.commit({ "out/tracked": "" });
    expect((await rig.checks(["ls out"], setup)).output("check")).toBe("made\ntracked\n");
  });

  test("that fails is reported and not cached, and stops an agent only if it must pass", async () => {
    const rig = makeRig();
    const broken = withSetup("echo installing; touch half; exit 7");
    expect((await rig.checks(["true"], broken)).result.checks).toMatchObject([
      { name: "set-up", outcome: "failed", exitCode: 7, tail: "installing\n" },
    ]);
    expect((await rig.agent("true", broken)).result).toMatchObject({
      code: "setup",
      message: expect.stringContaining("exit code 7"),
    });
    const mending = await rig.agent("touch fix", { ...broken, setupMustPass: false });
    expect(mending.changes()).toEqual(["A fix"]);
  });
});
