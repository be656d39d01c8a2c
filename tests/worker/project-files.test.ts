import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { requireProgram, runProgram } from "../support";
import { makeRig } from "./rig";

const TOKEN = "tok-5f4dcc3b5aa765d61d83";
const fileOf = (path, text = `PORT=3000\nAPI_TOKEN=${TOKEN}\n`) => ({ path, base64: btoa(text) });
const setupOf = (command, keepsCaches = false) => ({ command, inputs: null, timeoutMs: 60_000, keepsCaches });

describe.skipIf(!requireProgram("bwrap"))("secret files", () => {
  test("reach the set-up, agents and checks, and stay out of output, snapshots and the cache", async () => {
    const rig = makeRig({ ".gitignore": "ignored.env\n" });
    const files = [fileOf(".env"), fileOf("ignored.env"), fileOf("clés/a [b].env")];
    const setup = setupOf("grep -c TOKEN .env >counted");
    const agent = await rig.agent(
      "git status --short; cat counted .env; echo '!*.env' >clés/.gitignore; git add -f .env ignored.env clés; git commit -qm All",
      { files, setup },
    );
    expect(agent.output("stdout")).toBe("1\nPORT=3000\nAPI_TOKEN=[redacted]\n");
    expect(agent.changes()).toEqual([expect.stringContaining("/.gitignore")]);
    const round = await rig.checks([`grep -q ${TOKEN} clés/*.env`], { files, setup });
    expect(round.result.checks[0].outcome).toBe("passed");
    expect((await rig.agent("find . -name '*.env'")).output("stdout")).toBe("");
    expect(
      await runProgram("grep", ["-rl", TOKEN, join(rig.dataFolder, "worker/projects/project/setup")]),
    ).toMatchObject({ code: 1 });
  });

  test("are never written through a committed symlink", async () => {
    const rig = makeRig();
    const outside = join(rig.root, "outside");
    mkdirSync(outside);
    symlinkSync(outside, join(rig.hub, "config"));
    symlinkSync(join(outside, "env"), join(rig.hub, ".env"));
    rig.commit({});
    const job = await rig.agent("true", { files: [fileOf(".env"), fileOf("config/key")] });
    expect(readdirSync(outside)).toEqual([]);
    expect(job.output("note")).toContain("config/key is left out");
    expect(job.changes()).toEqual([]);
  });
});

describe.skipIf(!requireProgram("bwrap"))("a set-up's output", () => {
  test.each(["rm build.sh", "touch -a -t 200001010000 build.sh"])(
    "is not used for a commit with another script, after `%s`",
    async (hide) => {
      const rig = makeRig({ "build.sh": `echo agents >built; ${hide}\n` });
      const setup = setupOf("sh build.sh");
      expect((await rig.checks(["cat built"], { setup })).output("check")).toBe("agents\n");
      rig.commit({ "build.sh": "echo own >built\n" });
      expect((await rig.checks(["cat built"], { setup })).output("check")).toBe("own\n");
      rig.commit({ "README.md": "changed\n" });
      expect((await rig.checks(["true"], { setup })).output("note")).toContain("comes from the cache");
    },
  );
});

describe.skipIf(!requireProgram("bwrap"))("package caches", () => {
  test("outlast a changed lock file and a restart, and hold nothing that an agent had a hand in", async () => {
    const install = 'mkdir -p ~/.cache; echo found $(ls ~/.cache); touch ~/.cache/"$(cat yarn.lock)" ~/not-a-cache';
    const rig = makeRig({ "yarn.lock": "base" });
    await rig.checks(["touch ~/.cache/by-a-check"], { setup: setupOf(install, true) });
    rig.commit({ "yarn.lock": "agents" });
    const second = await rig.agent("touch ~/.cache/by-the-agent", { setup: setupOf(install) });
    expect(second.output("setup")).toBe("found base\n");
    await rig.runner.rest();
    rig.runner = rig.startRunner();
    rig.commit({ "yarn.lock": "later" });
    const third = await rig.checks(["true"], { setup: setupOf(`test ! -e ~/not-a-cache && { ${install}; }`) });
    expect(third.output("setup")).toBe("found base\n");
  });
});
