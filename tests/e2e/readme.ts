// The part of tests/package/readme.test.ts in which an agent runs. Its argument is the folder with the commands.
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { packageRoot } from "@/node/package";
import { prdOf } from "../engine/scenario";
import { ADMIN, connectTo, git, makeRepository, runProgram, signIn, startProgram, waitFor } from "../support";
import { DUMMY_KEY, startModel } from "./three-stories";

const [folder] = process.argv.slice(2);
const env = { HOME: join(folder, "user") };
const checkout = join(env.HOME, "my-project");
const files = {
  "prd.json": prdOf([{ id: "US-001", title: "Write the word one" }]),
  "package.json": JSON.stringify({ scripts: { test: "test ! -e one.word || grep -x one one.word" } }),
};
mkdirSync(env.HOME);
renameSync(makeRepository(files), checkout);

const model = await startModel();
const server = startProgram("sh", [join(folder, "start.sh")], { cwd: packageRoot, env, detached: true });
try {
  await waitFor(() => server.child.exitCode !== null || /setup\?token=\S+\s/.test(server.seen.stdout), {
    timeoutMs: 200_000,
  });
  expect(server.child.exitCode, server.seen.stderr).toBeNull();
  const { origin, searchParams } = new URL(/http\S+setup\?token=[\w-]+/.exec(server.seen.stdout)[0]);
  await fetch(`${origin}/api/setup`, {
    method: "POST",
    body: JSON.stringify({ ...ADMIN, token: searchParams.get("token") }),
  });
  const api = connectTo(origin, { cookie: (await signIn(origin)).cookie });

  // All that the README does not say: where the scripted model is.
  const project = await api.project.add.mutate({ source: checkout });
  await api.variable.set.mutate({
    projectId: project.id,
    name: "ANTHROPIC_BASE_URL",
    value: model.url,
    isSecret: false,
  });

  const options = { cwd: packageRoot, env: { ...env, ANTHROPIC_API_KEY: DUMMY_KEY } };
  const { code, stdout, stderr } = await runProgram("sh", ["-e", join(folder, "rest.sh")], options);
  expect(code, stdout + stderr).toBe(0);
  expect(git(checkout, "show", "ralph/demo:one.word")).toBe("one");
  expect(git(checkout, "status", "--porcelain", "--branch")).toBe("## main");
  expect((await api.run.list.query({})).runs).toMatchObject([{ status: "completed", agent: "claude" }]);
} finally {
  if (server.child.exitCode === null) process.kill(-server.child.pid, "SIGINT");
  await server.finished;
  await model.stop();
}
