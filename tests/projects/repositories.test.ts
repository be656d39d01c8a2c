import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { lfsPath } from "@/node/lfs";
import { DONE, prdOf, statuses, WORK, watchRun } from "../engine/scenario";
import { git, makeRepository, requireProgram, runProgram, startServer, temporaryFolder, writeFiles } from "../support";
import type { TestServer } from "../support/server";
import { newKey, oidOf, pointerTo, serveHttp, serveSsh, TOKEN } from "./forge";

const PRD = { "prd.json": prdOf(["A", "B"]) };
const LFS = { ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n" };

function addSubmodule(parent, child, path) {
  git(parent, "-c", "protocol.file.allow=always", "submodule", "add", `../${basename(child)}`, path);
  git(parent, "-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive");
  git(parent, "commit", "-m", "Add a submodule");
  return parent;
}

function withSubmodules(files) {
  const parts = addSubmodule(
    makeRepository({ "part.txt": "part\n" }),
    makeRepository({ "screw.txt": "screw\n" }),
    "inner",
  );
  return addSubmodule(makeRepository(files), parts, "vendor/the parts");
}
const HAS_SUBMODULES = 'cd "vendor/the parts" && grep part part.txt && grep screw inner/screw.txt';

describe.skipIf(!requireProgram("bwrap"))("repositories", () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  async function runFrom(cwd, agent, ...flags) {
    const ran = await server.cli(["run", "--agent-command", agent, "--verbose", ...flags], { cwd });
    expect(ran.code, ran.stdout + ran.stderr).toBe(0);
    return ran.stdout;
  }

  async function runOnServer(projectId, check, prds = [{ path: "prd.json" }]) {
    const settings = { agentCommand: WORK, checks: [{ command: check }] };
    const { run, notices } = await server.api.run.start.mutate({ projectId, prds, settings });
    expect(notices).toEqual([]);
    expect(statuses(await watchRun(server, run).rest())).toEqual({ A: "done", B: "done" });
  }

  test("symlinks, modes and odd names survive, on a default branch that is not main", async () => {
    const cwd = makeRepository({ ...PRD, "run.sh": "#!/bin/sh\n", "-rf": "", "a\nb": "", 'ü "x" *$(y)': "" });
    symlinkSync("run.sh", join(cwd, "link"));
    writeFileSync(Buffer.concat([Buffer.from(`${cwd}/latin-`), Buffer.from([0xe9])]), "");
    git(cwd, "add", "-A");
    git(cwd, "commit", "-m", "Odd");
    git(cwd, "branch", "-m", "develop");
    const agent = `for f in -rf a?b ü* latin-*; do echo $RALPH_STORY_ID >>"./$f"; done; ln -sf /nowhere new-link; cp run.sh new.sh; ${DONE}`;
    await runFrom(cwd, agent, "--check", "test -L link && ./link", "--setup", "touch 'ü out\nput'");
    const changes = git(cwd, "diff", "--raw", "develop", "ralph/demo", "--", ":!prd.json", ":!progress.txt");
    expect(changes.split("\n").map((line) => line.replace(/^:\d+ (\d+) \w+ \w+ (\w)\t/, "$1 $2 "))).toEqual([
      "100644 M -rf",
      '100644 M "a\\nb"',
      '100644 M "latin-\\351"',
      "120000 A new-link",
      "100755 A new.sh",
      '100644 M "\\303\\274 \\"x\\" *$(y)"',
    ]);
    const project = await server.api.project.add.mutate({ source: cwd });
    expect(project.defaultBranch).toBe("develop");
  });

  test("one without commits gets its first from the command line, and from the browser's API", async () => {
    const [cwd, remote] = [temporaryFolder(), temporaryFolder()];
    git(cwd, "init", "-b", "trunk");
    writeFiles(cwd, PRD);
    await runFrom(cwd, WORK);
    expect(git(cwd, "ls-tree", "--name-only", "ralph/demo")).toBe("A.txt\nB.txt\nprd.json\nprogress.txt");
    expect(git(cwd, "status", "--short", "--branch")).toBe("## No commits yet on trunk\n?? prd.json");
    git(cwd, "fsck", "--strict");

    git(remote, "init", "--bare");
    const { id: projectId } = await server.api.project.add.mutate({ source: remote });
    expect(await server.api.project.findPrds.mutate({ projectId })).toEqual([]);
    await runOnServer(projectId, "true", [{ path: "prd.json", text: PRD["prd.json"] }]);
  });

  test("submodules are checked out with what the set-up builds in them, and an agent's changes inside are kept but never land", async () => {
    const cwd = withSubmodules(PRD);
    const agent = `case $RALPH_ITERATION in
      1) echo moved >>"vendor/the parts/part.txt"; git -C vendor/* commit -qam Moved ;;
      2) cat; (cd vendor/* && printf 'new\\0' >né.bin && rm inner/screw.txt) ;;
      3) (cd vendor/* && echo "kept: $(cat part.txt né.bin | tr '\\n\\0' ,,) $(ls inner)."
          echo more >>built; git checkout -q .; rm né.bin; git -C inner checkout -q .) ;;
    esac; ${WORK}`;
    const setup = "git submodule update --init --recursive && cd vendor/* && echo built | tee built >>part.txt";
    const check = `${HAS_SUBMODULES} && test -f built && ! grep built part.txt`;
    const output = await runFrom(cwd, agent, "--setup", setup, "--check", check);
    expect(output).toContain("A submodule cannot move to a commit that the server lacks: vendor/the parts.");
    expect(output).toContain("A change inside a submodule cannot land, so leave none behind.");
    expect(output).toMatch(
      /Changes inside a submodule cannot land: .*né.bin, .*parts\/part.txt.*parts\/inner\/screw.txt/,
    );
    expect(output).toContain("kept: part,moved,new, .");
    expect(git(cwd, "diff", "--name-only", "main", "ralph/demo")).toBe("A.txt\nB.txt\nprd.json\nprogress.txt");

    const clone = temporaryFolder();
    git(clone, "clone", cwd, ".");
    expect(await runFrom(clone, WORK, "--dry-run", "--branch", "other")).toContain(
      "These submodules stay empty: vendor/the parts.",
    );
  });

  test("LFS files have their content inside, and an agent's come back as pointers with theirs", async () => {
    const cwd = makeRepository({ ...PRD, ...LFS, "old.bin": pointerTo("old content\n") });
    writeFiles("/", { [lfsPath(join(cwd, ".git"), oidOf("old content\n"))]: "old content\n" });
    const agent = `test -z "$(git status --short)" && cat *.bin >next && mv next $RALPH_STORY_ID.bin && echo $RALPH_STORY_ID >>$RALPH_STORY_ID.bin && git add -A && git commit -qm Work && ${DONE}`;
    await runFrom(cwd, agent, "--check", "! grep -L content *.bin | grep .");
    const content = "old content\nA\nold content\nB\n";
    expect(git(cwd, "show", "ralph/demo:B.bin")).toBe(pointerTo(content).trim());
    expect(readFileSync(lfsPath(join(cwd, ".git"), oidOf(content)), "utf8")).toBe(content);
    expect(git(cwd, "diff", "--name-only", "main", "ralph/demo")).toBe("A.bin\nB.bin\nprd.json\nprogress.txt");

    const leak = [
      "--agent-command",
      `echo $KEY >key.bin; ${DONE}`,
      "--env",
      "KEY=behind-a-pointer",
      "--branch",
      "leak",
      "--once",
    ];
    expect((await server.cli(["run", ...leak], { cwd })).stdout).toContain("key.bin holds the secret KEY");
  });

  test.skipIf(!requireProgram("git-lfs"))(
    "a token opens a private remote, its submodules and its LFS files",
    async () => {
      const repository = withSubmodules({ ...PRD, ...LFS, "big.bin": pointerTo("big content\n") });
      const forge = await serveHttp(dirname(repository), ["big content\n"]);
      const source = `${forge.url}/${basename(repository)}`;
      const { project } = server.api;
      await expect(project.add.mutate({ source })).rejects.toThrow("give a token or deploy key");
      const added = await project.add.mutate({ source, credential: { kind: "token", token: `${TOKEN}\n` } });
      const wrong = project.setCredential.mutate({
        projectId: added.id,
        credential: { kind: "token", token: "wrong" },
      });
      await expect(wrong).rejects.toThrow("Check the token");
      await runOnServer(added.id, `grep "big content" big.bin && ${HAS_SUBMODULES}`);
      expect(JSON.stringify([added, await server.api.run.activity.query({}), server.output])).not.toContain(TOKEN);
      expect((await runProgram("grep", ["-rlD", "skip", TOKEN, server.home])).stdout).toBe("");
    },
  );

  test("a token is not offered to a submodule's other host", async () => {
    const repository = withSubmodules(PRD);
    const [forge, other] = [await serveHttp(dirname(repository)), await serveHttp(dirname(repository))];
    git(repository, "config", "-f", ".gitmodules", "submodule.vendor/the parts.url", `${other.url}/parts`);
    git(repository, "commit", "-am", "Move it");
    const source = `${forge.url}/${basename(repository)}`;
    const { id } = await server.api.project.add.mutate({ source, credential: { kind: "token", token: TOKEN } });
    const { notices } = await server.api.project.startTest.mutate({ projectId: id });
    expect(notices[0]).toContain(`stay empty: vendor/the parts. git could not read ${other.url}/parts`);
    expect(other.passwords).toEqual([]);
  });

  test.skipIf(!requireProgram("ssh"))("a deploy key opens one over SSH, and is not left on disk", async () => {
    const key = newKey();
    const source = await serveSsh(makeRepository(PRD), key.public);
    const add = (privateKey) => server.api.project.add.mutate({ source, credential: { kind: "key", privateKey } });
    await expect(add(key.public)).rejects.toThrow("Paste the private key");
    await expect(add(newKey().private)).rejects.toThrow("Permission denied");
    const { id } = await add(key.private.replaceAll("\n", "\r\n"));
    await runOnServer(id, "true");
    expect(readdirSync(join(server.home, `hubs/${id}.git`)).join()).not.toContain("deploy-key");
  });
});
