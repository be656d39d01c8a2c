import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { namedPrograms } from "../../worker/sandbox/named-programs";
import { findSandboxProblem } from "../../worker/sandbox/sandboxes";
import { findProgram, writeFiles } from "../support";
import { eventually, makeRig, processesWith, uniqueSleep } from "./rig";

const script = (body) => `#!/bin/sh\n${body}\n`;
const visible = (paths) => `for path in ${paths.join(" ")}; do [ ! -e $path ] || echo $path; done`;

describe("the sandbox", () => {
  test("shows the workspace to a user who is not root, and none of the machine's own files or processes", async () => {
    const rig = makeRig();
    writeFiles(rig.root, { "user/notes.txt": "", "elsewhere.txt": "" });
    const hidden = [rig.userHome, rig.dataFolder, rig.hub, `${rig.root}/elsewhere.txt`, "/etc/shadow", "/etc/ssh"];
    const run = await rig.agent(`pwd; id -u; id -un; ${visible([...hidden, "/ralph/work", "/ralph/setup"])}
      grep -l vitest /proc/[0-9]*/comm; grep CapEff /proc/self/status; find /proc/sys/vm -writable
      for place in /usr /etc / /ralph/objects /ralph/input ~ /tmp; do touch $place/x 2>/dev/null && echo $place; done`);
    expect(run.output()).toBe("/workspace\n1000\nagent\nCapEff:\t0000000000000000\n/ralph/home\n/tmp\n");
  });

  test("gives a fixed environment and the job's variables, none of them in a command line", async () => {
    const rig = makeRig({}, { environment: () => ({ PATH: "/usr/bin:/bin", WORKER_ONLY: "inherited" }) });
    const value = `it's $HOME \`a\` "${uniqueSleep()}"\n\\`;
    const run = rig.startAgent('printf %s "$VALUE" >value; env -u VALUE | cut -d= -f1 | sort | xargs; sleep 600', {
      variables: [{ name: "VALUE", value, isSecret: true }],
      context: { RALPH_STORY_ID: "US-1" },
    });
    await eventually(() => expect(run.output()).toContain("USER"));
    expect(processesWith(value.slice(-20, -3))).toEqual([]);
    rig.runner.hear({ stale: [], cancelled: [run.job.lease] });
    await run.done;
    const names = run.output("stdout").replace(/\w*(proxy|_OPTS)\s/gi, "");
    expect(names.trim()).toBe(
      "HOME LANG LOGNAME PATH PWD RALPH_PROJECT_DIR RALPH_PROMPT_FILE RALPH_PROMPT_PATH RALPH_RUN_DIR RALPH_STORY_ID SHELL TERM USER",
    );
    expect(run.file("value")).toBe(value);
  });

  test("shows toolchains wherever they are, but not the credentials beside them", async () => {
    const folders = [
      ".nvm/versions/node/v1/bin",
      ".pyenv/shims",
      ".cargo/bin",
      ".local/bin",
      "app/node_modules/.bin",
      "",
    ];
    const rig = makeRig(
      {},
      { environment: (root) => ({ PATH: [...folders.map((f) => `${root}/user/${f}`), process.env.PATH].join(":") }) },
    );
    const home = rig.userHome;
    const secrets = [".cargo/credentials.toml", ".local/share/keyrings/login", "app/.env", ".ssh/id", "notes.txt"];
    writeFiles(home, Object.fromEntries(secrets.map((path) => [path, "secret"])));
    const programs = {
      ".nvm/versions/node/v1/lib/node_modules/tool/cli": script("echo nvm"),
      ".pyenv/shims/snake": script(`exec ${home}/.pyenv/versions/3/bin/snake`),
      ".pyenv/versions/3/bin/snake": script("echo pyenv"),
      ".cargo/bin/rustup": script('exec "$RUSTUP_HOME/toolchains/stable/bin/crab"'),
      ".rustup/toolchains/stable/bin/crab": script("echo rustup"),
      ".local/share/tool/versions/1.0": script("echo local"),
      ".local/bin/scripted": `#!${home}/runtime/bin/interpreter\n`,
      "runtime/bin/interpreter": script("echo interpreter"),
      "app/node_modules/linter/cli": script("echo project"),
    };
    writeFiles(home, programs);
    for (const folder of folders) mkdirSync(join(home, folder), { recursive: true });
    symlinkSync("../lib/node_modules/tool/cli", `${home}/.nvm/versions/node/v1/bin/from-nvm`);
    symlinkSync(`${home}/.local/share/tool/versions/1.0`, `${home}/.local/bin/from-local`);
    symlinkSync("../linter/cli", `${home}/app/node_modules/.bin/from-project`);
    rig.runner = rig.startRunner();
    const run = await rig.agent(`from-nvm; snake; rustup; from-local; scripted; from-project
      ${visible(secrets.map((path) => join(home, path)))}; touch ${home}/.local/bin/planted 2>/dev/null`);
    expect(run.output()).toBe("nvm\npyenv\nrustup\nlocal\ninterpreter\nproject\n");
    expect(existsSync(`${home}/.local/bin/planted`)).toBe(false);
  });

  test("covers the data folder where it lies under a shown path", async () => {
    const rig = makeRig({}, { environment: (root) => ({ PATH: `${root}:${process.env.PATH}` }) });
    rig.machine.userHome = "/nonexistent";
    writeFiles(rig.root, { "tool.txt": "", "data/owner-token": "secret" });
    const run = await rig.agent(`ls -A ${rig.dataFolder}; ${visible([`${rig.root}/tool.txt`])}`);
    expect(run.output()).toBe(`${rig.root}/tool.txt\n`);
  });

  test("shows a program that the command names, and only that file", async () => {
    const rig = makeRig();
    writeFiles(rig.root, { "tools/agent.js": "console.log(require('fs').readdirSync(__dirname))", "tools/key": "" });
    expect((await rig.agent(`node ${rig.root}/tools/agent.js`)).output()).toBe("[ 'agent.js' ]\n");
    writeFiles(rig.root, { "data/tool.sh": script("echo from the data folder") });
    expect((await rig.agent(`${rig.dataFolder}/tool.sh`)).result).toMatchObject({ exitCode: 127 });
  });

  test("shows the scripts that a named script loads from its folder, and no other file there", async () => {
    const rig = makeRig();
    const closed = ["key.txt", ".env.sh", "../outside.sh"];
    writeFiles(rig.root, {
      "tools/run.sh": `DIR=$(dirname "$0"); . $DIR/lib.sh; cd $DIR; ${visible(closed)}; ls`,
      "tools/lib.sh": 'node "$DIR/main.cjs"',
      "tools/main.cjs": 'console.log(require("./parts/answer"))',
      "tools/parts/answer.js": 'require("../main.cjs"); module.exports = 42',
      "tools/unnamed.sh": "",
      ...Object.fromEntries(closed.map((name) => [`tools/${name}`, ""])),
    });
    expect((await rig.agent(`sh ${rig.root}/tools/run.sh`)).output()).toBe("42\nlib.sh\nmain.cjs\nparts\nrun.sh\n");

    writeFiles(rig.root, { "py/job.py": "import util, pkg.git", "py/util.py": "", "py/pkg/git.py": "" });
    expect(namedPrograms(`python3 ${rig.root}/py/job.py`, rig.machine)).toEqual(
      ["job.py", "util.py", "pkg/git.py"].map((name) => `${rig.root}/py/${name}`),
    );
  });

  test("takes only what a command runs for a program", () => {
    const { root, machine } = makeRig();
    writeFiles(root, { "my tools/run": script(""), "user/.hidden/run": script("") });
    writeFiles(root, { "notes.txt": "", "job.py": "" });
    const shown = (command) => namedPrograms(command, machine).map((path) => path.replace(root, ""));
    expect(shown(`A=1 exec "${root}/my tools/run" --flag && python3 -u ${root}/job.py`)).toEqual([
      "/my tools/run",
      "/job.py",
    ]);
    expect(shown(`cat ${root}/job.py; sh ${root}/notes.txt; ${root}/user/.hidden/run; true >${root}/job.py`)).toEqual(
      [],
    );
  });

  test("that cannot start refuses the job with the fix", async () => {
    const rig = makeRig({}, { environment: (root) => ({ PATH: `${root}/bin:${process.env.PATH}` }) });
    writeFiles(rig.root, { "bin/bwrap": script("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1") });
    const { result } = await rig.agent("true");
    expect(result).toMatchObject({ kind: "fault", code: "sandbox", message: expect.stringMatching(/uid map.*sysctl/) });
    expect((await rig.agent("true", { sandbox: false })).result).toMatchObject({ exitCode: 0 });
    expect(await findSandboxProblem(rig.hub)).toContain("apt-get install bubblewrap");
  });
});

test("a sandbox that breaks later is a fault, not the agent's failure", async () => {
  const rig = makeRig({}, { environment: (root) => ({ PATH: `${root}/bin:${process.env.PATH}` }) });
  const breakCommands = 'case "$*" in */workspace*) set -- --bind /no-such-folder /x "$@" ;; esac';
  writeFiles(rig.root, { "bin/bwrap": script(`${breakCommands}\nexec ${findProgram("bwrap")} "$@"`) });
  const run = await rig.agent("true");
  expect(run.result).toMatchObject({ kind: "fault", code: "sandbox" });
  expect(run.output()).toContain("/no-such-folder");
});

describe.each([true, false])("an agent's processes (sandbox: %s)", (sandbox) => {
  test("end with it, even a child that holds its output", async () => {
    const sleep = uniqueSleep();
    const run = await makeRig().agent(`${sleep} & ${sandbox ? "setsid" : ""} ${sleep} & echo done`, { sandbox });
    expect(run.result).toMatchObject({ end: "exited", exitCode: 0, finalMessage: "done\n" });
    await eventually(() => expect(processesWith(sleep)).toEqual([]));
  });

  test("get TERM and time to clean up, then KILL", async () => {
    const rig = makeRig({
      "agent.sh": "trap 'sleep 0.2; echo cleaned >tidy' TERM; echo ready; while :; do sleep 1; done",
    });
    const run = rig.startAgent("sh agent.sh; true", { sandbox });
    await eventually(() => expect(run.output()).toContain("ready"));
    rig.runner.hear({ stale: [], cancelled: [run.job.lease] });
    await run.done;
    expect(run.result).toMatchObject({ end: "cancelled" });
    expect(run.file("tidy")).toBe("cleaned");
  });

  test("report a signal as 128 + n, and add nothing to the output", async () => {
    const run = await makeRig().agent("kill -KILL $$", { sandbox });
    expect(run.result).toMatchObject({ end: "exited", exitCode: 137 });
    expect(run.output()).toBe("");
  });
});
