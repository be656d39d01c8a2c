import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { askModel, REPLY, startProvider } from "../money/provider";
import { queryDatabase } from "../platform/helpers";
import { startServer, type TestServer, waitFor } from "../support";
import { startWorker } from "../support/worker";
import { processesWith, uniqueSleep } from "../worker/rig";
import { startScenario, WORK } from "./scenario";

const LEASE_MS = 4_000;

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ slots: 0, env: { RALPH_FLEET_LEASE_MS: String(LEASE_MS) } });
});
afterAll(() => server?.stop());

test("a run says that it waits for a worker, and heartbeats carry its job past the lease's term", async () => {
  const scenario = await startScenario(server, { stories: ["A"], agent: `sleep ${(LEASE_MS * 1.5) / 1_000}; ${WORK}` });
  expect((await scenario.get()).run).toMatchObject({ status: "waiting", reason: "No worker is connected." });
  startWorker(server);
  expect((await scenario.rest()).run.status).toBe("completed");
  expect(await scenario.iterations("A")).toHaveLength(1);
});

test("a job whose claim was stored, but never reached a worker, is run again", async () => {
  const scenario = await startScenario(server, { stories: ["A"], checks: ["true"] });
  // As a claim leaves the rows when the database's answer is lost.
  await queryDatabase(
    server.home,
    `UPDATE "Run" SET version = version + 1, engine = jsonb_set(engine, '{jobs,0,startedAt}', '1')
       WHERE id = '${scenario.run}';
     UPDATE "Job" SET status = 'running', lease = 'stray', "leaseExpiresAt" = '2020-01-01',
       "workerId" = 'gone' WHERE "runId" = '${scenario.run}'`,
  );
  startWorker(server);
  expect((await scenario.rest()).run.status).toBe("completed");
  const jobs = await server.api.run.jobs.query({ run: scenario.run });
  expect(jobs.filter(({ status }) => status === "lost")).toHaveLength(1);
});

test("a frozen worker loses its job; back again, it ends its agent, and its work is kept but moves nothing", async () => {
  const provider = await startProvider();
  onTestFinished(provider.stop);
  const prices = { fresh: 1000, cacheRead: 0, cacheWrite: 0, output: 0 };
  await server.api.money.setPrice.mutate({ model: "dear", prices });
  const variables = [
    { name: "ANTHROPIC_API_KEY", value: "key-of-the-run", isSecret: true },
    { name: "ANTHROPIC_BASE_URL", value: provider.url, isSecret: false },
  ];
  const sleep = uniqueSleep();
  const frozen = startWorker(server);
  const agent = `${askModel("dear")} -o /dev/null; if grep -q 'stopped answering'; then ${WORK}; else echo late > late.txt; echo begun; ${sleep}; fi`;
  const scenario = await startScenario(server, {
    stories: ["A"],
    agent,
    variables,
    settings: { maxStoryIterations: 1 },
  });
  await scenario.printed("A", "begun");
  // Of two more heartbeats, the second set out after the model's reply.
  const terms = new Set();
  const term = `SELECT "leaseExpiresAt"::text AS term FROM "Job" WHERE "runId" = '${scenario.run}'`;
  await waitFor(async () => terms.add((await queryDatabase(server.home, term))[0].term).size > 2);
  frozen.child.kill("SIGSTOP");
  onTestFinished(() => void frozen.child.kill("SIGCONT"));
  startWorker(server);

  const { run } = await scenario.rest();
  expect(run).toMatchObject({ status: "completed", iterations: 1 });
  // What it had spent counts, and is marked as perhaps not all.
  const [costUsd, notes] = [expect.closeTo(2), { estimatedUsd: expect.closeTo(2), unpriced: 1 }];
  expect(run).toMatchObject({ costUsd, spend: { ...notes, tokens: { fresh: 2 * REPLY.fresh } } });
  const listed = (await server.api.insights.projects.query()).find(({ id }) => id === run.projectId);
  const { total } = await server.api.insights.summary.query({ days: 2, by: "project", focus: run.projectId });
  for (const figures of [listed, total]) expect(figures).toMatchObject({ costUsd, ...notes });
  expect((await server.api.home.overview.query()).lastDay).toMatchObject({ costUsd, estimatedUsd: costUsd });

  frozen.child.kill("SIGCONT");
  const [first] = await scenario.iterations("A");
  expect(await waitFor(() => scenario.hub("show", `refs/salvage/${first.id}:late.txt`))).toBe("late");
  await waitFor(() => processesWith(sleep).length === 0);
  expect((await scenario.get()).run.head).toBe(run.head);
  expect(await scenario.subjects()).toEqual(["feat: A - Story A"]);
});
