import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "@/node/package";
import { findProgram, requireProgram, runProgram, temporaryFolder, writeFiles } from "../support";

/** A checkout with the real scripts, on a machine whose only programs note how they were called. */
function makeMachine(programs: string[], files = {}) {
  const cwd = temporaryFolder("machine");
  cpSync(join(packageRoot, "scripts/lib"), join(cwd, "scripts/lib"), { recursive: true });
  const recorder = `#!/bin/sh\necho "\${0##*/} $*" >> ${cwd}/calls\n`;
  writeFiles(cwd, { ...Object.fromEntries(programs.map((name) => [`path/${name}`, recorder])), ...files });
  const env = { PATH: join(cwd, "path") };
  return {
    cwd,
    env,
    run: (script: string) => runProgram(process.execPath, [script], { cwd, env }),
    calls: () => (existsSync(join(cwd, "calls")) ? readFileSync(join(cwd, "calls"), "utf8").trim().split("\n") : []),
  };
}

describe("a missing system package", () => {
  const asUid = (uid: number) => ({
    "main.mjs": `import { installMissingPrograms } from "./scripts/lib/system-packages.mjs";
      process.getuid = () => ${uid};
      await installMissingPrograms(["git", "bwrap", "redis-server"]);`,
  });

  test("is installed unasked by root without a terminal", async () => {
    const machine = makeMachine(["git", "apt-get"], asUid(0));
    await machine.run("main.mjs");
    expect(machine.calls()).toEqual(["apt-get update", "apt-get install -y bubblewrap redis-server"]);
  });

  test("gets another user the exact command", async () => {
    const machine = makeMachine(["git", "dnf", "sudo"], asUid(1000));
    const { code, stderr } = await machine.run("main.mjs");
    expect(stderr).toContain("\n  sudo dnf install -y bubblewrap redis\n");
    expect([code, machine.calls()]).toEqual([0, []]);
  });

  test.skipIf(process.platform !== "linux" || !requireProgram("script")).each([
    ["y", ["sudo dnf install -y bubblewrap redis"]],
    ["n", []],
  ])("is asked about on a terminal, where the answer is %s", async (answer, calls) => {
    const { cwd, env, ...machine } = makeMachine(["git", "dnf", "sudo"], asUid(1000));
    const args = ["--quiet", "--command", `${process.execPath} main.mjs`, "/dev/null"];
    const { stdout } = await runProgram(findProgram("script"), args, { cwd, env, input: `${answer}\n` });
    expect(stdout).toContain("Run `sudo dnf install -y bubblewrap redis`?");
    expect(machine.calls()).toEqual(calls);
  });
});

test.each([
  ["nothing", undefined, 1],
  ["another version", { "node_modules/a": { version: "1.0.0" } }, 1],
  ["all but a package for another platform", { "node_modules/a": { version: "2.0.0" } }, 0],
])("with %s installed, npm runs as often as it must", async (_, installed, count) => {
  const wanted = { "": {}, "node_modules/a": { version: "2.0.0" }, "node_modules/b": { optional: true } };
  const machine = makeMachine(["npm"], {
    "main.mjs": 'import { installWhenStale } from "./scripts/lib/install.mjs"; installWhenStale();',
    "package-lock.json": JSON.stringify({ packages: wanted }),
    ...(installed && { "node_modules/.package-lock.json": JSON.stringify({ packages: installed }) }),
  });
  expect((await machine.run("main.mjs")).code).toBe(0);
  expect(machine.calls()).toEqual(Array(count).fill(expect.stringMatching(/^npm ci /)));
});

test("a step runs again after a change or a failure, and not otherwise", async () => {
  const machine = makeMachine(["compile"], {
    "src/a.ts": "1",
    "out/a.js": "",
    "main.mjs": `import { run, whenStale } from "./scripts/lib/steps.mjs";
      await whenStale({ label: "Building", inputs: ["src"], output: "out", make: () => run("compile", []) });`,
  });
  const builds = async () => (await machine.run("main.mjs")).stderr.includes("Building");
  expect([await builds(), await builds()]).toEqual([true, false]);
  writeFiles(machine.cwd, { "src/a.ts": "2" });
  expect([await builds(), await builds()]).toEqual([true, false]);
  writeFiles(machine.cwd, { "src/deep/b.ts": "", "path/compile": "#!/bin/sh\nexit 1" });
  expect([await builds(), await builds()]).toEqual([true, true]);
});

test("an old Node is told so", async () => {
  const pretend = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"18.20.4"})';
  const { code, stderr } = await runProgram(process.execPath, ["--import", pretend, "bin/ralph-fleet.js"]);
  expect([code, stderr]).toEqual([1, "Ralph Fleet needs Node.js 20.19 or newer, and this is 18.20.4.\n"]);
});

test("the lock file names no registry", () => {
  expect(readFileSync("package-lock.json", "utf8")).not.toContain('"resolved"');
});
