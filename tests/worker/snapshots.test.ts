import { existsSync, readdirSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readRecord, writeRecord } from "../../worker/files";
import { writeFiles } from "../support";
import { eventually, makeRig } from "./rig";

describe("a snapshot", () => {
  test.each([true, false])("holds committed and uncommitted work, on the base (sandbox: %s)", async (sandbox) => {
    const rig = makeRig({ "old.txt": "old", ".gitignore": "*.log\n" });
    const run = await rig.agent(
      "git branch --show-current; git status --short; echo a >a.txt; git add a.txt; git commit -qm a; " +
        "echo b >'b ü.txt'; rm old.txt; echo x >x.log; chmod +x README.md; ln -s /etc/passwd link; exit 3",
      { sandbox },
    );
    expect(run.result).toMatchObject({ kind: "iteration", end: "exited", exitCode: 3, finalMessage: "ralph/test\n" });
    expect(run.changes()).toEqual(["M README.md", "A a.txt", 'A "b \\303\\274.txt"', "A link", "D old.txt"]);
    expect(rig.git("log", "-1", "--format=%P", run.snapshots[0])).toBe(run.job.base);
  });

  test("is sent even when nothing changed", async () => {
    const run = await makeRig().agent("true");
    expect(run.snapshots).toHaveLength(1);
    expect(run.changes()).toEqual([]);
  });

  test.each([
    ["index flags", "git update-index --assume-unchanged README.md; git update-index --skip-worktree README.md"],
    ["an exclude file", "echo '*' >.git/info/exclude"],
    ["a deleted .git", "rm -rf .git"],
    ["a new .git", "rm -rf .git; git init -q"],
    ["a .git that is a symlink", "rm -rf .git; ln -s /ralph/work/git .git"],
    ["a broken index and a lock", "echo junk >.git/index; touch .git/index.lock"],
    ["another working tree", "git config core.worktree /tmp"],
    ["FIFOs", "rm .git/HEAD .git/index; mkfifo .git/HEAD .git/index src/.gitignore"],
    ["unreadable files", "chmod 000 src/new.txt src README.md ."],
  ])("sees through %s, and so does the next job", async (_name, trick) => {
    const rig = makeRig();
    const run = await rig.agent(`cp -p README.md /tmp/r; echo jello >README.md; touch -r /tmp/r README.md
      mkdir src; echo new >src/new.txt; ${trick}`);
    expect(run.changes()).toEqual(["M README.md", "A src/new.txt"]);
    const next = await rig.agent("ls -A; cat README.md; git status --short");
    expect(next.output()).toBe(".git\nREADME.md\nhello\n");
  });

  test("runs no hook, filter or monitor of the agent's, also not in a submodule", async () => {
    const rig = makeRig();
    rig.git("update-index", "--add", "--cacheinfo", `160000,${rig.git("rev-parse", "HEAD")},module`);
    rig.git("commit", "-qm", "Add a submodule");
    // Without a sandbox, so that anything that did run would leave its mark.
    const mark = join(rig.root, "ran");
    const run = await rig.agent(
      `git init -q module; git -C module fetch -q .. HEAD; git -C module checkout -q FETCH_HEAD~1
      printf '#!/bin/sh\\ntouch ${mark}\\ncat\\n' >.git/trap; chmod +x .git/trap; trap=$PWD/.git/trap
      for place in . module; do
        echo '* filter=x' >$place/.gitattributes; echo changed >$place/README.md
        git -C $place config filter.x.clean $trap; git -C $place config core.fsmonitor $trap
        cp $trap $place/.git/hooks/post-index-change
      done; touch .git/index`,
      { sandbox: false },
    );
    expect(run.changes()).toEqual(["A .gitattributes", "M README.md"]);
    await rig.agent("mkdir module/left", { sandbox: false });
    expect((await rig.agent("ls -A module", { sandbox: false })).output()).toBe("");
    expect(existsSync(mark)).toBe(false);
  });

  test("survives attributes that git cannot apply", async () => {
    const run = await makeRig().agent("echo '*.txt working-tree-encoding=UTF-16' >.gitattributes; echo abcd >a.txt");
    expect(run.file("a.txt")).toBe("abcd");
  });

  test("takes nested repositories as plain files", async () => {
    const run = await makeRig({ ".gitignore": "ignored\n" }).agent(`for r in empty app app/inner ignored; do
      git init -q $r; echo x >$r/file; done
      git -C app add file; git -C app -c user.name=a -c user.email=a@b commit -qm x; git add app`);
    expect(run.changes()).toEqual(["A app/file", "A app/inner/file", "A empty/file"]);
  });

  test("follows the agent's word on ignored files, and always holds the owned paths", async () => {
    const rig = makeRig({ ".gitignore": "*.log\nplans/\n", "kept.log": "", "dropped.log": "" });
    const run = await rig.agent(
      "mkdir plans; touch plans/progress.txt plans/other forced.log plain.log; " +
        "git add -f forced.log; git rm -q --cached dropped.log; git commit -qm x",
      { ownedPaths: ["plans/progress.txt", "plans/missing.json"] },
    );
    expect(run.changes()).toEqual(["D dropped.log", "A forced.log", "A plans/progress.txt"]);
  });

  test("leaves out tools' caches, unless they are tracked", async () => {
    const run = await makeRig({ "old/__pycache__/a.pyc": "" }).agent(
      "mkdir __pycache__; touch __pycache__/a.pyc a.py; echo new >old/__pycache__/a.pyc; git add -A; git commit -qm x",
    );
    expect(run.changes()).toEqual(["A a.py", "M old/__pycache__/a.pyc"]);
  });

  test("is also taken while the agent works, without deciding the last one", async () => {
    const rig = makeRig({}, { snapshotIntervalMs: 50 });
    const run = rig.startAgent("trap 'echo cache >.gitignore; exit' TERM; touch cache; sleep 600");
    await eventually(() => expect(run.snapshots.length && run.changes()).toEqual(["A cache"]));
    rig.runner.hear({ stale: [], cancelled: [run.job.lease] });
    await run.done;
    expect(run.result).toMatchObject({ end: "cancelled", exitCode: null });
    expect(run.changes()).toEqual(["A .gitignore"]);
  });

  test("that cannot be sent keeps its workspace, and is salvaged at the next start", async () => {
    const rig = makeRig();
    const { uploadSnapshot } = rig.server;
    rig.server.uploadSnapshot = () => Promise.reject(new Error("The server cannot be reached."));
    const run = await rig.agent("echo precious >work.txt");
    expect(run.result).toMatchObject({ kind: "fault", code: "workspace" });
    rig.server.uploadSnapshot = uploadSnapshot;
    expect((await rig.agent("ls")).output()).toBe("README.md\n");
    await rig.runner.rest();

    const restarted = rig.startRunner();
    expect(restarted.leases()).toEqual([run.job.lease]);
    await restarted.salvage();
    expect(run.file("work.txt")).toBe("precious");
    expect(run.result).toMatchObject({ kind: "fault", code: "interrupted" });
    expect(restarted.leases()).toEqual([]);
  });
});

describe("a snapshot's parent", () => {
  function diverged() {
    const rig = makeRig();
    const fork = rig.git("rev-parse", "HEAD");
    const commit = rig.commit({ "README.md": "mine\n" });
    rig.git("reset", "-q", "--hard", fork);
    const base = rig.commit({ "README.md": "theirs\n", "landed.txt": "landed" });
    return { rig, fork, base, merging: { commit, base, mergeInProgress: true } };
  }

  test.each(["true", "git commit -qam merged"])("is the base after a resolved merge and `%s`", async (ending) => {
    const { rig, base, merging } = diverged();
    const run = await rig.agent(`git status --short; echo both >README.md; ${ending}`, merging);
    expect(run.output()).toBe("UU README.md\nA  landed.txt\n");
    expect(rig.git("rev-parse", `${run.snapshots[0]}^@`)).toBe(base);
    expect(run.changes()).toEqual(["M README.md"]);
  });

  test("is the merge base after an aborted merge", async () => {
    const { rig, fork, merging } = diverged();
    const setup = { command: "echo spoiled >README.md", inputs: null, timeoutMs: 60_000 };
    const run = await rig.agent("head -c 7 README.md; git merge --abort", { ...merging, setup });
    expect(run.output("stdout")).toBe("<<<<<<<");
    expect(rig.git("rev-parse", `${run.snapshots[0]}^@`)).toBe(fork);
    expect(run.changes()).toEqual(["M README.md"]);
  });

  test("is the older commit that the agent went back to", async () => {
    const { rig, fork } = diverged();
    const run = await rig.agent("git checkout -q HEAD~1; touch new");
    expect(rig.git("rev-parse", `${run.snapshots[0]}^@`)).toBe(fork);
    expect(run.changes()).toEqual(["A new"]);
  });
});

describe("workspaces and the mirror", () => {
  const projectFolder = (rig, name) => join(rig.dataFolder, "worker/projects/project", name);

  test("a workspace is used again, with nothing left of the last job", async () => {
    const rig = makeRig({
      ".gitignore": "junk\n",
      ".gitattributes": "* text=auto\n",
      "src/a.txt": "a\n",
      "lib/b": "b",
    });
    const survey =
      "ls /tmp/t; find . ~ -name .git -prune -o -printf '%p %y %m %n\\n' | sort; od -c src/a.txt; git config -l; git branch; git stash list";
    const before = await rig.agent(survey);
    await rig.agent(`mkdir -p junk/deep ~/.cache/x; touch junk/deep/f ~/.cache/x/f ~/.profile /tmp/t; git init -q src
      git config alias.x y; git branch other; printf 'a\\r\\n' >src/a.txt; mkfifo src/fifo; ln README.md src/link
      mv lib moved; ln -s moved lib; chmod 555 junk/deep ~/.cache/x src; chmod 000 junk; chmod 400 README.md`);
    expect((await rig.agent(survey)).output("stdout")).toBe(before.output("stdout"));
    expect(readdirSync(projectFolder(rig, "confined"))).toHaveLength(1);
  });

  test("objects are fetched once, and again if the mirror was damaged", async () => {
    const rig = makeRig();
    const first = rig.git("rev-parse", "HEAD");
    await Promise.all([rig.agent("true"), rig.agent("true")]);
    rig.commit({ "b.txt": "b" });
    await rig.agent("true");
    expect(rig.downloads).toEqual([[], [first]]);
    const objects = projectFolder(rig, "mirror/objects");
    for (const name of readdirSync(objects)) rmSync(join(objects, name), { recursive: true });
    expect((await rig.agent("cat README.md; git log --format=%s")).output()).toBe("hello\nChange\nChange\n");
  });

  test("loose objects are packed from time to time, and none is lost", async () => {
    const rig = makeRig();
    await rig.agent("true");
    await rig.runner.rest();
    const contents = projectFolder(rig, "mirror/contents.json");
    writeRecord(contents, { ...readRecord<object>(contents), fetches: 199 });
    rig.runner = rig.startRunner();
    rig.commit({ "b.txt": "b" });
    await rig.agent("true");
    await rig.runner.rest();
    expect(readdirSync(projectFolder(rig, "mirror/objects"))).toEqual(["lfs", "pack"]);
    expect((await rig.agent("git log --format=%s; git show HEAD:b.txt")).output()).toBe("Change\nChange\nb");
    expect(rig.downloads).toHaveLength(2);
  });

  test("a fetch that broke off is not believed", async () => {
    const rig = makeRig();
    const { downloadObjects } = rig.server;
    rig.server.downloadObjects = async (lease, haves, file, stop) => {
      await downloadObjects(lease, haves, file, stop);
      truncateSync(file, 100);
    };
    expect((await rig.agent("true")).result).toMatchObject({ kind: "fault", code: "workspace" });
    rig.server.downloadObjects = downloadObjects;
    expect((await rig.agent("cat README.md")).output()).toBe("hello\n");
    expect(rig.downloads).toEqual([[], []]);
  });

  test("a shallow hub gives a shallow repository", async () => {
    const rig = makeRig();
    const boundary = rig.commit({ "b.txt": "b" });
    writeFiles(rig.hub, { ".git/shallow": `${boundary}\n` });
    const run = await rig.agent("touch c; git add c; git commit -qm c; git log --format=%s", { shallow: [boundary] });
    expect(run.output()).toBe("c\nChange\n");
    expect(run.changes()).toEqual(["A c"]);
  });
});
