import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { expect } from "@playwright/test";
import { prdOf, watchRun } from "../engine/scenario";
import { makeRepository, startServer, waitFor } from "../support";
import { startModel } from "./three-stories";

// Two runs share a plan's token. The first meets its quota; the second, which has a fallback, never tries it.
const [PLAN, SPARE] = ["dummy-token-of-the-plan", "dummy-key-for-the-fallback"];
const resetsAt = Math.ceil(Date.now() / 1000) + 3600;
const refused = [];
let isUsedUp = true;
let holdClaim = Promise.resolve();

const model = await startModel({ beforeClaim: () => holdClaim });
const provider = createServer((request, response) => {
  const { url, method, headers } = request;
  if (!isUsedUp || !JSON.stringify(headers).includes(PLAN)) {
    const relay = forward(model.url + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    return request.pipe(relay);
  }
  if (method === "POST") refused.push(url);
  request.resume();
  response.writeHead(429, {
    "content-type": "application/json",
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-reset": resetsAt,
  });
  response.end(JSON.stringify({ type: "error", error: { type: "rate_limit_error", message: "The plan is used up" } }));
});
await once(provider.listen(0, "127.0.0.1"), "listening");
const server = await startServer({ slots: 2 });
try {
  const { api } = server;
  const baseUrl = `http://127.0.0.1:${provider.address().port}`;
  for (const [name, kind, value] of [
    ["plan", "subscription", PLAN],
    ["spare", "api_key", SPARE],
  ]) {
    const { id } = await api.credential.add.mutate({ name, agent: "claude", kind, value, baseUrl });
    await api.profile.save.mutate({ name, agent: "claude", model: "claude-sonnet-4-5", credentialId: id });
  }
  async function start(stories, settings) {
    const { id: projectId } = await api.project.add.mutate({ source: makeRepository({ "prd.json": prdOf(stories) }) });
    const { run } = await api.run.start.mutate({
      projectId,
      prds: [{ path: "prd.json" }],
      settings: { profile: "plan", ...settings },
    });
    return watchRun(server, run);
  }
  const summaryWhen = (run, holds) =>
    waitFor(async () => run.get().then((detail) => holds(detail.run) && detail.run), { timeoutMs: 120_000 });

  const waiter = await start(["US-001"], {});
  expect(await summaryWhen(waiter, ({ waitingUntil }) => waitingUntil)).toMatchObject({
    reasonCode: "quota",
    waitingUntil: resetsAt * 1000,
    iterations: 0,
  });
  const refusedSoFar = refused.length;

  let release = () => {};
  holdClaim = new Promise((resolve) => {
    release = resolve;
  });
  const mover = await start(["US-001", "US-003"], { fallbackProfiles: ["spare"] });
  expect((await summaryWhen(mover, ({ route }) => route)).route).toMatchObject({ profile: "spare", isFallback: true });
  expect((await waiter.get()).run.status).toBe("waiting");

  isUsedUp = false;
  await api.run.resume.mutate({ run: waiter.run });
  release();
  const [waited, moved] = await Promise.all([waiter, mover].map((run) => summaryWhen(run, ({ endedAt }) => endedAt)));
  expect(waited).toMatchObject({
    status: "completed",
    iterations: 1,
    costUsd: 0,
    spend: { subscriptionUsd: expect.any(Number) },
  });
  expect(moved).toMatchObject({ status: "completed", iterations: 2, route: { profile: "plan", isFallback: false } });
  expect(moved.costUsd).toBeGreaterThan(0);
  expect(moved.costUsd).toBe((await mover.story("US-001")).costUsd);
  expect((await mover.actions()).filter((action) => action.startsWith("agent."))).toEqual([
    "agent.fell_back",
    "agent.returned",
  ]);
  expect(refused).toHaveLength(refusedSoFar);
} finally {
  await server.stop();
  provider.close().closeAllConnections();
  await model.stop();
}
