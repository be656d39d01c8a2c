import { appendFileSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { freePort, git, startServer, temporaryFolder, writeFiles } from "../support";
import { AGENT, fingerprint, prdOf, repositoryFor } from "./fixtures";

let server: Awaited<ReturnType<typeof startServer>>;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

async function run(cwd, args = [], env = {}) {
  const result = await server.cli(["run", "--agent-command", AGENT, "--json", ...args], { cwd, env });
  expect(result.code, result.stderr).toBe(0);
  return { ...JSON.parse(result.stdout), progress: result.stderr };
}

test("a run delivers its branch and changes no other byte, whatever git is configured to do", async () => {
  const cwd = repositoryFor("untouched", [{}], { "staged.txt": "a", "edited.txt": "a", "touched.txt": "a" });
  const nowhere = `http://127.0.0.1:${await freePort()}`;
  writeFiles(cwd, { "staged.txt": "b", "edited.txt": "b", "new.txt": "b", "prd.json": prdOf("untouched", [{}, {}]) });
  git(cwd, "add", "staged.txt");
  git(cwd, "tag", "-a", "v1", "-m", "One");
  utimesSync(join(cwd, "touched.txt"), 1000, 1000);
  const hook = `#!/bin/sh\ntouch ${cwd}/hook-ran; exit 1\n`;
  writeFiles(cwd, { ".git/hooks/pre-push": hook, ".git/hooks/reference-transaction": hook });
  appendFileSync(
    join(cwd, ".git/config"),
    `[push]\nfollowTags=true\ngpgSign=true\npushOption=x\n[fetch]\nprune=true\npruneTags=true\n[protocol]\nallow=never
[http]\nproxy=${nowhere}\nextraHeader=Authorization: Bearer other\n[url "${nowhere}/"]\ninsteadOf=http://\npushInsteadOf=http://\n`,
  );
  const before = fingerprint(cwd);

  const result = await run(cwd, ["--check", "true"], { http_proxy: nowhere });

  expect(fingerprint(cwd)).toEqual(before);
  expect(result).toMatchObject({ status: "completed", reason: null, branch: "ralph/untouched", iterations: 2 });
  const commits = git(cwd, "rev-list", "--reverse", "main..ralph/untouched").split("\n");
  expect(result.stories).toMatchObject(
    commits.map((commit, index) => ({
      id: `US-${index + 1}`,
      status: "done",
      iterations: 1,
      commit,
      proof: "verified",
    })),
  );
  expect(git(cwd, "rev-parse", "refs/remotes/ralph-fleet/ralph/untouched")).toBe(commits[1]);
  expect(git(cwd, "show", "ralph/untouched:edited.txt")).toBe("a");
  expect(result.progress).toContain("stay behind: edited.txt, staged.txt, new.txt.");
});

test("it works in a subfolder of a shallow clone with a detached HEAD", async () => {
  const origin = repositoryFor("shallow", [{}], { "src/a.txt": "a" });
  git(origin, "commit", "--allow-empty", "-m", "Second");
  const clone = temporaryFolder();
  git(clone, "clone", "--depth=1", `file://${origin}`, ".");
  git(clone, "switch", "--detach");
  await run(join(clone, "src"));
  expect(git(clone, "rev-parse", "ralph/shallow^")).toBe(git(clone, "rev-parse", "HEAD"));
});

test("it continues on the user's branch, and does not move it while a worktree has it checked out", async () => {
  const cwd = repositoryFor("busy");
  const worktree = temporaryFolder();
  git(cwd, "worktree", "add", "-b", "ralph/busy", worktree);
  git(worktree, "commit", "--allow-empty", "-m", "Mine");
  const mine = git(worktree, "rev-parse", "HEAD");
  const { id, progress } = await run(cwd);
  expect(git(cwd, "rev-parse", "ralph/busy", "ralph-fleet/ralph/busy^").split("\n")).toEqual([mine, mine]);
  expect(progress).toContain(`git -C ${worktree} merge --ff-only ralph-fleet/ralph/busy`);
  expect(JSON.parse((await server.cli(["status", "--json"], { cwd: worktree })).stdout).id).toBe(id);

  git(worktree, "commit", "--allow-empty", "-m", "Diverged");
  const diverged = git(worktree, "rev-parse", "HEAD");
  git(cwd, "worktree", "remove", worktree);
  expect((await server.cli(["fetch", id], { cwd })).stdout).toContain(
    "git switch ralph/busy && git merge ralph-fleet/ralph/busy",
  );
  expect(git(cwd, "rev-parse", "ralph/busy")).toBe(diverged);
});

test("a PRD from outside lands in .ralph, through a server named by its address", async () => {
  const [cwd, outside] = [repositoryFor("unused"), temporaryFolder()];
  writeFiles(outside, { "plan.md": "\uFEFF# Outside\r\n- [ ] T-1: One\r\n" });
  const env = {
    RALPH_FLEET_HOME: temporaryFolder(),
    RALPH_FLEET_URL: `${server.url}/`,
    RALPH_FLEET_TOKEN: server.token,
  };
  await run(outside, ["--project-dir", cwd, "--prd", join(outside, "plan.md")], env);
  git(cwd, "switch", "ralph/outside");
  expect(readFileSync(join(cwd, ".ralph/plan.md"), "utf8")).toBe("\uFEFF# Outside\r\n- [x] T-1: One\r\n");
  expect((await server.cli(["list"], { env: { ...env, RALPH_FLEET_TOKEN: "wrong" } })).code).toBe(2);
});
