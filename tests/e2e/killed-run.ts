import { expect } from "@playwright/test";
import { descendantsOf, findDescendant, git, isRunning, startServer, waitFor } from "../support";
import { expectProvenBranch, makeCheckout, startModel, startRun, stateOf } from "./three-stories";

// Until the kill, the last story stays in a tool call, with a file that no snapshot has yet.
let isBeforeKill = true;
const model = await startModel({
  afterWriting: (story) => (isBeforeKill && story === "US-003" ? "touch unsaved.txt; sleep 100" : "true"),
});
let server = await startServer({ slots: 2 });
try {
  const checkout = makeCheckout();
  const before = stateOf(checkout);
  const run = await startRun(server, checkout, model);

  await waitFor(() => findDescendant(server.pid, /^sleep 100$/), { timeoutMs: 120_000 });
  const worker = findDescendant(server.pid, /ralph-fleet\S* worker/);
  const family = descendantsOf(worker);
  expect(family.filter(({ command }) => /^\S*claude -p/.test(command))).toHaveLength(1);
  isBeforeKill = false;
  // Frozen first, so that neither can act on the other's death.
  process.kill(worker, "SIGSTOP");
  const killed = server.kill();
  process.kill(worker, "SIGKILL");
  await killed;
  await waitFor(() => !family.some(({ pid }) => isRunning(pid)));

  server = await startServer({ slots: 2, home: server.home });
  const summary = await expectProvenBranch(server, run, checkout, before);
  expect(git(checkout, "ls-tree", "--name-only", summary.stories[2].commit)).toContain("unsaved.txt");
  expect(descendantsOf(server.pid).filter(({ command }) => /^\S*claude -p/.test(command))).toEqual([]);
} finally {
  await server.stop();
  await model.stop();
}
