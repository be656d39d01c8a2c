import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { addPerson, lastAudit } from "../access/team";
import { DONE, prdOf, startScenario, watchRun } from "../engine/scenario";
import {
  createAdmin,
  makeRepository,
  requireProgram,
  startServer,
  temporaryFolder,
  waitFor,
  writeFiles,
} from "../support";
import { askModel, pathWithStandIn, REPLY, REPORTED_USD, startProvider } from "./provider";

describe.skipIf(!requireProgram("bwrap"))("profiles, quotas and money on a server", () => {
  const login = { claudeAiOauth: { accessToken: "the-login-of-the-worker", expiresAt: Date.UTC(2100, 0) } };
  const env = { PATH: pathWithStandIn(), HOME: temporaryFolder("user") };
  let [server, provider, projectId, first, second, serial] = [null, null, null, null, null, 0];

  beforeAll(async () => {
    writeFiles(env.HOME, { ".claude/.credentials.json": JSON.stringify(login) });
    provider = await startProvider();
    server = await startServer({ slots: 3, env });
    await createAdmin(server);
    projectId = (await server.api.project.add.mutate({ source: makeRepository({ "a.txt": "a" }) })).id;
    first = await addPerson(server, "first", { roles: { [projectId]: "maintainer" } });
    second = await addPerson(server, "second", { roles: { [projectId]: "member" } });
  });
  afterAll(async () => {
    await server?.stop();
    provider?.stop();
  });
  beforeEach(async () => {
    provider.keys.length = 0;
    provider.refusals.clear();
    for (const { id } of await server.api.profile.list.query()) await server.api.profile.remove.mutate({ id });
    for (const { id } of await server.api.credential.list.query()) await server.api.credential.remove.mutate({ id });
  });

  const addKey = async ({ api }, name, fields = {}) =>
    (
      await api.credential.add.mutate({
        name,
        agent: "claude",
        kind: "api_key",
        value: `key-of-${name}`,
        baseUrl: provider.url,
        ...fields,
      })
    ).id;
  async function start({ api }, settings, stories = ["A"], rest = {}) {
    const prds = [{ path: "prd.json", text: prdOf(stories) }];
    const { run } = await api.run.start.mutate({ projectId, prds, branch: `ralph/${++serial}`, settings, ...rest });
    return watchRun(server, run);
  }
  const claude = { agent: "claude", model: "claude-sonnet-4-5" };
  const metered = () => [
    { name: "ANTHROPIC_API_KEY", value: "key-of-the-run", isSecret: true },
    { name: "ANTHROPIC_BASE_URL", value: provider.url, isSecret: false },
  ];

  test("a credential is its owner's until it is shared, and goes only to its own address", async () => {
    const id = await addKey(server, "owner", { value: "\uFEFFkey-of-owner\r\n" });
    await addKey(first, "first");
    expect(await second.api.credential.list.query()).toEqual([]);
    await expect(second.api.credential.remove.mutate({ id })).rejects.toThrow("does not exist");
    await expect(second.api.profile.save.mutate({ name: "p", agent: "claude", credentialId: id })).rejects.toThrow(
      "no such credential",
    );

    const refused = await start(second, claude);
    expect((await refused.rest()).run).toMatchObject({
      reasonCode: "not_signed_in",
      reason: expect.stringContaining("Agents page"),
    });
    const warning = expect.stringContaining("Nothing signs Claude Code in");
    expect((await refused.rest()).notices).toContainEqual(warning);
    const variables = [{ name: "ANTHROPIC_BASE_URL", value: `${provider.url}/elsewhere`, isSecret: false }];
    const own = await (await start(first, claude, ["A"], { variables })).rest();
    expect(own.notices).not.toContainEqual(warning);
    expect(own.run).toMatchObject({
      status: "completed",
      costUsd: REPORTED_USD,
      spend: { tokens: REPLY, estimatedUsd: 0 },
    });
    expect(own.run.route).toMatchObject({ payer: `first's credential "first"`, billing: "api" });

    await server.api.credential.edit.mutate({ id, isShared: true });
    await expect(second.api.credential.edit.mutate({ id, name: "Mine" })).rejects.toThrow("belongs to Admin");
    await expect(server.api.credential.edit.mutate({ id, baseUrl: `${provider.url}/x` })).rejects.toThrow(
      "enter the key again",
    );
    await second.api.run.resume.mutate({ run: refused.run });
    expect((await refused.rest()).run.status).toBe("completed");
    expect(provider.keys).toEqual(["key-of-first", "key-of-owner"]);
    expect(provider.paths).toEqual(new Set(["/v1/messages"]));
    const told = [await second.api.credential.list.query(), await server.api.audit.list.query({}), await refused.get()];
    expect(JSON.stringify(told)).not.toContain("key-of-");
  });

  test.each([
    ["api_key", "api", "OPENAI_API_KEY"],
    ["subscription", "subscription", "CHATGPT_ACCESS_TOKEN"],
  ])("Codex uses a stored %s, and gets no key whose address is ignored", async (kind, billing, variable) => {
    await addKey(first, "codex", { agent: "codex", kind });
    const watched = await start(first, { agent: "codex" }, ["A"], { variables: metered() });
    const { run } = await watched.rest();
    expect(run).toMatchObject({ status: "completed", route: { billing } });
    expect(provider.keys).toEqual(["key-of-codex"]);
    expect(watched.hub("show", `refs/heads/${run.branch}:A.txt`)).toBe(variable);
  });

  test("a member's own command or address counts in no project that they do not maintain", async () => {
    await second.api.profile.save.mutate({ name: "shell", agent: "command", command: DONE });
    await expect(start(second, { profile: "shell" })).rejects.toThrow("not a maintainer here");
    await expect(start(first, { profile: "shell" })).rejects.toThrow('no profile "shell"');
    await addKey(second, "second");
    expect((await (await start(second, claude)).rest()).run.reason).toContain("an address of its own");
    expect(provider.keys).toEqual([]);
  });

  test("a worker's login is the first admin's until it is given to someone", async () => {
    expect((await server.cli(["agent", "share-login", "claude"])).code).toBe(0);
    const endOf = async (person) => (await (await start(person, claude, ["local"])).rest()).run;
    expect(await endOf(server)).toMatchObject({ status: "completed", route: { billing: "subscription" } });
    const [{ id: workerId }] = await server.api.worker.list.query({});
    const userId = (await second.api.account.me.query()).id;
    await server.api.credential.assignLogin.mutate({ name: "Laptop", agent: "claude", workerId, userId });
    const ends = await Promise.all([second, first, server].map(endOf));
    expect(ends.map(({ reasonCode }) => reasonCode)).toEqual([null, "not_signed_in", "not_signed_in"]);
    await server.cli(["agent", "share-login", "claude", "--revoke"]);
  });

  test("a bad key asks at once and is marked, and a new one lets the run go on", async () => {
    const id = await addKey(first, "bad");
    provider.refusals.set("key-of-bad", 401);
    const run = await start(first, claude);
    expect((await run.rest()).run).toMatchObject({
      iterations: 0,
      reason: expect.stringContaining(`Replace first's credential "bad"`),
    });
    expect(await first.api.credential.list.query()).toMatchObject([{ refusedAt: expect.any(Number) }]);
    await first.api.credential.edit.mutate({ id, value: "key-of-good" });
    await first.api.run.resume.mutate({ run: run.run });
    expect((await run.rest()).run.status).toBe("completed");
    expect(await first.api.credential.list.query()).toMatchObject([{ refusedAt: null }]);
  });

  test("the command line saves profiles, chooses them, and runs a story on its own", async () => {
    const cwd = makeRepository({ "prd.json": prdOf(["A", "B"]) });
    async function cli(line, options = {}) {
      const { code, stdout, stderr } = await server.cli(line.split(" "), { cwd, ...options });
      expect(code, stderr).toBe(0);
      return stdout;
    }
    await cli(`agent add-credential plan --agent claude --subscription --base-url ${provider.url}`, {
      input: "key-of-plan\n",
    });
    await addKey(server, "metered");
    await cli("agent add-profile cheap --agent claude --model claude-haiku-4-5 --flag=--extra --credential plan");
    await cli("agent add-profile strong --agent claude --model claude-opus-4-5 --credential metered");
    expect(await cli("agent current")).toContain("the first that is installed");
    await cli("agent set cheap");
    expect(JSON.parse(await cli("agent current --json"))).toMatchObject({
      profile: "cheap",
      source: "project",
      bill: { billing: "subscription" },
    });
    expect(await cli("agent list")).toMatch(
      /Claude Code .*1\.2\.3, signed in[\s\S]*cheap .* covered by a subscription/,
    );
    for (const line of [
      "agent set nothing",
      "run --profile nothing",
      "run --story-profile Z=cheap",
      "run --ladder cheap,nothing",
    ])
      expect((await server.cli(line.split(" "), { cwd })).code, line).toBe(2);

    expect(await cli("run --dry-run")).toContain("None yet");
    const run = JSON.parse(await cli("run --story-profile B=strong --json"));
    expect(run).toMatchObject({
      costUsd: REPORTED_USD,
      spend: { subscriptionUsd: REPORTED_USD, subscriptionIterations: 1 },
    });
    expect(provider.keys).toEqual(["key-of-plan", "key-of-metered"]);
    const { projectId: own } = (await server.api.run.get.query({ run: run.id })).run;
    expect(watchRun(server, { id: run.id, projectId: own }).file("A.txt")).toMatch(/claude-haiku-4-5.* --extra/);
    const { forecast } = JSON.parse(await cli("run --dry-run --branch again --json"));
    expect(forecast.samples).toBe(2);
    expect([forecast.costUsd.low < 0.5, forecast.costUsd.high > 0.5]).toEqual([true, true]);
  });

  test("the command line switches a waiting run, chooses for the server, and sets a budget", async () => {
    const cli = async (line) => (await server.cli(line.split(" "), { cwd: env.HOME })).stdout;
    await addKey(server, "spent");
    await server.api.profile.save.mutate({ name: "spare", ...claude, credentialId: await addKey(server, "spare") });
    provider.refusals.set("key-of-spent", 429);
    const waiting = await start(server, claude);
    await waitFor(async () => (await waiting.get()).run.waitingUntil);
    expect(await cli(`agent set spare --run ${waiting.run}`)).toContain("uses spare from its next iteration");
    expect((await waiting.rest()).run).toMatchObject({ status: "completed", route: { profile: "spare" } });

    await cli("agent set codex --model gpt-5 --server");
    const chosen = await server.api.profile.current.query({ projectId });
    await server.api.settings.changeServer.mutate({ set: {}, unset: ["profile", "model"] });
    expect(chosen).toMatchObject({ agent: "codex", model: "gpt-5", source: "server" });

    expect(await cli(`budget --project ${projectId} --set 20`)).toMatch(/known cost of \$\d.* of \$20\.00\./);
    expect(await cli(`budget --project ${projectId} --remove`)).toContain("has no budget");
  });

  test("tokens are priced by the library or an admin, marked as an estimate, and never as $0 when unknown", async () => {
    const costOf = async (model) =>
      (
        await (
          await start(first, { agentCommand: `${askModel(model)} >"$RALPH_STORY_ID.txt"; ${DONE}` }, ["A"], {
            variables: metered(),
          })
        ).rest()
      ).run;
    const listed = (1000 * 3 + 400 * 0.3 + 200 * 3.75 + 100 * 15) / 1e6;
    const [known, unknown] = await Promise.all(["claude-sonnet-4-5", "home-grown"].map(costOf));
    expect(known).toMatchObject({
      costUsd: expect.closeTo(listed, 8),
      spend: { estimatedUsd: expect.closeTo(listed, 8) },
    });
    expect(unknown).toMatchObject({ costUsd: null, spend: { unpriced: 1, tokens: REPLY } });
    const prices = { fresh: 1000, cacheRead: 0, cacheWrite: 0, output: 0 };
    await server.api.money.setPrice.mutate({ model: "home-grown", prices });
    expect((await costOf("home-grown")).costUsd).toBeCloseTo(1);
    expect(await first.api.money.prices.query()).toContainEqual({ model: "home-grown", prices, isOverride: true });

    const { groups } = await server.api.insights.summary.query({ days: 2, by: "person" });
    const { runs } = await server.api.run.list.query({ projectId, limit: 100 });
    const own = runs.filter(({ startedBy }) => startedBy === "first");
    const sum = (read) => own.reduce((total, run) => total + read(run), 0);
    expect(groups.find(({ label }) => label === "first")).toMatchObject({
      costUsd: expect.closeTo(sum((run) => run.costUsd ?? 0)),
      estimatedUsd: expect.closeTo(1 + listed),
      tokens: { cacheWrite: sum((run) => run.spend.tokens.cacheWrite) },
    });
  });

  test("a month's budget ends an agent mid-iteration, and it and a cool-down outlive the server", async () => {
    await server.api.money.setPrice.mutate({
      model: "dear",
      prices: { fresh: 1000, cacheRead: 0, cacheWrite: 0, output: 0 },
    });
    const agent = `echo begun >work.txt; while ${askModel("dear")} -f; do :; done; sleep 100`;
    const spender = await startScenario(server, {
      stories: ["A", "B"],
      agent,
      settings: { model: "dear", parallel: 2, maxCostUsd: 1 },
      variables: metered(),
    });
    const { run } = await spender.rest();
    const budget = { projectId: run.projectId };
    expect([run.reasonCode, run.costUsd]).toEqual(["cost_limit", expect.closeTo(2)]);
    await server.api.money.setBudget.mutate({ ...budget, limitUsd: 5 });
    await server.api.run.resume.mutate({ run: run.id, settings: { maxCostUsd: 50 } });
    expect((await spender.rest()).run).toMatchObject({
      status: "stopped",
      reasonCode: "monthly_budget",
      costUsd: expect.closeTo(5),
    });
    expect((await spender.story("A")).work).not.toBeNull();
    expect((await lastAudit(server, "budget.warning")).summary).toBe("This month the project has spent $5.00 of $5.00");

    await addKey(server, "limited");
    provider.refusals.set("key-of-limited", 429);
    const waiting = await start(server, claude);
    const until = await waitFor(async () => (await waiting.get()).run.waitingUntil);
    await server.stop();
    server = await startServer({ slots: 1, env, home: server.home });
    expect(await server.api.money.budget.query(budget)).toEqual({
      limitUsd: 5,
      spentUsd: expect.closeTo(5),
      reservedUsd: 0,
    });
    const [{ id, coolDown }] = await server.api.credential.list.query();
    expect(coolDown.until).toBe(until);
    provider.refusals.clear();
    await server.api.credential.retry.mutate({ id });
    expect((await watchRun(server, { id: waiting.run, projectId }).rest()).run).toMatchObject({
      status: "completed",
      iterations: 1,
    });
  });
});
