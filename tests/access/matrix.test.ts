import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openRoutes } from "@/server/http/open-routes";
import { DONE, startScenario } from "../engine/scenario";
import { send, workerToken } from "../platform/helpers";
import { ADMIN, createAdmin, requireProgram, startServer, waitFor } from "../support";
import {
  CALLERS_OF,
  CONTENT_FREE_EVENTS,
  OPEN_PAGES,
  OPEN_ROUTES,
  ROUTES,
  SOCKET_EVENTS,
  WITHIN_A_PROJECT,
} from "./rules";
import { endpoints, eventsOf, listedRules, pages, procedures } from "./surface";
import { addPerson, addProjectWithRun, addToken, bearer, openSocket, post, signInAs } from "./team";

const ROLES = ["viewer", "member", "maintainer"];
const namesOf = (list) => list.map(({ name }) => name);

describe("the rules in rules.ts", () => {
  test("cover every procedure and HTTP route, and name nothing else", () => {
    expect(namesOf([...procedures, ...endpoints].filter(({ rule }) => !rule))).toEqual([]);
    expect([...listedRules.keys()].filter((name) => !namesOf(procedures).includes(name))).toEqual([]);
    expect(Object.keys(ROUTES).filter((name) => !namesOf(endpoints).includes(name))).toEqual([]);
    expect(openRoutes.map(({ method, path }) => `${method} ${path}`)).toEqual(OPEN_ROUTES);
  });

  test("cover every socket event", () => {
    expect(eventsOf("realtime.ts", "ClientEvents")).toEqual(Object.keys(SOCKET_EVENTS));
    const brought = Object.values(SOCKET_EVENTS).flatMap(({ brings }) => brings ?? []);
    expect(eventsOf("realtime.ts", "ServerEvents").sort()).toEqual([...brought, ...CONTENT_FREE_EVENTS].sort());
  });
});

describe.skipIf(!requireProgram("bwrap"))("every caller", () => {
  const callers = { nobody: { headers: {} } };
  const lists = procedures.filter(({ isQuery, needsSubject, rule }) => isQuery && !needsSubject && rule === "anyone");
  const ruled = (list) => list.filter(({ rule }) => rule).map((each) => [each.name, each]);
  let server = null;
  /** The project that is read, the outsider's own, and the one that changes are tried on. */
  let [shop, other, scratch] = [];
  let listsBeforeShop = null;

  const call = (name, input, caller) => post(server, `/api/trpc/${name}`, input, callers[caller].headers);

  async function staff({ projectId }) {
    for (const role of ROLES) await server.api.member.set.mutate({ projectId, email: callers[role].email, role });
  }

  async function addWorld(scenario) {
    const world = await addProjectWithRun(server, scenario);
    await staff(world);
    return world;
  }

  /** Makes again what a change has just destroyed. */
  async function freshScratch() {
    const isWhole = scratch && (await call("prd.get", { prdId: scratch.prdId }, "admin")).status === 200;
    if (!isWhole) scratch = await addWorld();
    await server.api.learning.add.mutate({ projectId: scratch.projectId, text: "A lesson" });
    const { learnings } = await server.api.learning.list.query({ projectId: scratch.projectId });
    return { ...scratch, learningId: learnings[0].id };
  }

  async function readLists(caller) {
    const answers = await Promise.all(
      lists.map(({ name, input }) => call(name, input({ ...other, name: "prd" }, []), caller)),
    );
    const steady = (key, value) => (/(At|[lL]atencyMs|now|vitals|busySlots)$/.test(key) ? undefined : value);
    return Object.fromEntries(answers.map(({ text }, index) => [lists[index].name, JSON.parse(text, steady)]));
  }

  beforeAll(async () => {
    server = await startServer();
    await createAdmin(server);
    await server.api.settings.changeServer.mutate({ set: { agentCommand: DONE } });
    other = await addProjectWithRun(server, { name: "same-name" });
    callers.worker = { headers: bearer(workerToken(server.home)) };
    callers.admin = await signInAs(server, ADMIN.email);
    callers.readToken = await addToken(server, callers.admin, { scope: "read" });
    callers.runToken = await addToken(server, callers.admin, { scope: "run" });
    const elsewhere = { canCreateProjects: true, roles: { [other.projectId]: "maintainer" } };
    callers.outsider = await addPerson(server, "outsider", elsewhere);
    await Promise.all(ROLES.map(async (role) => Object.assign(callers, { [role]: await addPerson(server, role) })));
    listsBeforeShop = await readLists("outsider");
    shop = await addWorld({ name: "same-name" });
  });
  afterAll(() => server?.stop());

  function expected(caller, rule, namesProject) {
    if (caller === "nobody") return "unknown";
    if (caller === "outsider" && namesProject) return "hidden";
    return CALLERS_OF[rule].includes(caller) ? "allowed" : "forbidden";
  }

  /** Those who should be refused go first, so that nothing is gone by their turn. */
  async function expectRule(rule, namesProject, attempt) {
    const wanted = Object.keys(callers).map((caller) => [caller, expected(caller, rule, namesProject)]);
    wanted.sort(([, a], [, b]) => Number(a === "allowed") - Number(b === "allowed"));
    const seen = {};
    let hiding = null;
    for (const [caller] of wanted) {
      const { status, text } = await attempt(caller);
      if (caller === "outsider" && namesProject && status === 404) hiding = text;
      const refusal = { 401: "unknown", 403: "forbidden", 500: "broken" }[status];
      seen[caller] = refusal ?? (text === hiding ? "hidden" : "allowed");
    }
    expect(seen).toEqual(Object.fromEntries(wanted));
  }

  test("a project that one is not in changes no list, count or chart", async () => {
    expect(Object.entries(listsBeforeShop).filter(([, answer]) => !answer.result)).toEqual([]);
    await addWorld({ checks: [], agent: "exit 1", settings: { maxStoryIterations: 1 } });
    expect(await readLists("outsider")).toEqual(listsBeforeShop);
    expect(JSON.stringify((await readLists("viewer"))["run.list"])).toContain(shop.run);
  });

  test("a run's name means the newest run of that name in one's own projects", async () => {
    const runFor = async (caller) => (await callers[caller].api.run.get.query({ run: "same-name" })).run.id;
    expect([await runFor("outsider"), await runFor("viewer")]).toEqual([other.run, shop.run]);
    const bundle = await send(server.url, "/api/runs/same-name/bundle", { headers: callers.outsider.headers });
    expect(bundle.headers["content-disposition"]).toContain(other.run);
  });

  test.each(ruled(procedures))(
    "%s",
    async (name, { rule, input, subjects, requiredSubjects, needsSubject, takesEffect }) => {
      const attempt = (named) => async (caller) => {
        const mayDestroy = takesEffect && (expected(caller, rule, true) === "allowed" || caller === "nobody");
        if (mayDestroy) scratch = await freshScratch();
        return call(name, input(takesEffect ? scratch : shop, named), caller);
      };
      await expectRule(rule, needsSubject, attempt(requiredSubjects));
      // Each optional field that names something is a way into a project of its own.
      for (const field of subjects.filter((each) => !requiredSubjects.includes(each))) {
        const mixed = { ...input(other, requiredSubjects), [field]: input(shop, [field])[field] };
        expect((await call(name, mixed, "outsider")).status, field).toBe(404);
        const within = WITHIN_A_PROJECT[name] ?? (rule === "anyone" && "viewer");
        if (within) await expectRule(within, true, attempt([field]));
      }
    },
  );

  test.each(ruled(endpoints))("%s", (_name, { rule, method, path, needsSubject }) =>
    expectRule(rule, needsSubject, async (caller) => {
      const { headers } = callers[caller];
      const body = method === "GET" ? "" : path(shop).includes("-pack") ? "0000" : "{}";
      const { status, body: text } = await send(server.url, path(shop), { method, headers, body });
      if (caller === "outsider") expect(text).not.toContain(shop.projectId);
      return { status, text };
    }),
  );

  test("to an outsider, what is hidden looks like what does not exist", async () => {
    const absent = { ...shop, projectId: "none", run: "none", jobId: "none", prdId: "none" };
    for (const { name, input, requiredSubjects } of procedures.filter((each) => each.requiredSubjects.length > 0)) {
      const [hidden, missing] = await Promise.all(
        [shop, absent].map((world) => call(name, input(world, requiredSubjects), "outsider")),
      );
      expect(hidden.text.replaceAll(shop.run, "none"), name).toBe(missing.text);
    }
  });

  test("every page but the entrances sends a stranger to the login", async () => {
    expect(pages).toEqual(expect.arrayContaining([...OPEN_PAGES, "/", "/runs/1"]));
    for (const page of pages.filter((each) => !OPEN_PAGES.includes(each))) {
      expect((await send(server.url, page)).headers.location, page).toMatch(/^\/login/);
    }
  });

  test("a socket hears a project's news only for its viewers", async () => {
    const agent = "while :; do echo tick; sleep 0.1; done";
    const live = await startScenario(server, { stories: ["A"], agent: `${agent}; ${DONE}` });
    await live.printed("A", "tick");
    await staff(live.input);
    const subject = { run: live.run, jobId: (await live.iterations("A"))[0].id };
    const listeners = [];
    for (const [event, rule] of Object.entries(SOCKET_EVENTS)) {
      for (const argument of rule.arguments(subject)) {
        for (const [caller, credentials] of Object.entries(callers)) {
          const client = await openSocket(server, credentials);
          expect(client !== null, caller).toBe(CALLERS_OF.anyone.includes(caller));
          client?.socket.emit(event, argument);
          await client?.news();
          if (client) listeners.push({ caller, client, event, brings: rule.brings });
        }
      }
    }
    const { lineCount } = await server.api.log.lines.query({ jobId: subject.jobId, from: 0, count: 0 });
    await waitFor(
      async () => (await server.api.log.lines.query({ jobId: subject.jobId, from: 0, count: 0 })).lineCount > lineCount,
    );
    await server.api.run.stop.mutate({ run: live.run, force: true });
    await live.rest();
    for (const { caller, client, event, brings } of listeners) {
      const heard = new Set(
        (await client.news()).map((each) => each.event).filter((name) => !CONTENT_FREE_EVENTS.includes(name)),
      );
      expect([...heard], `${caller} after ${event}`).toEqual(
        brings && CALLERS_OF.viewer.includes(caller) ? [brings] : [],
      );
    }
  });

  test("the workers' events are for workers alone", async () => {
    const events = eventsOf("worker.ts", "WorkerCalls");
    expect(events.length).toBeGreaterThan(3);
    for (const [caller, credentials] of Object.entries(callers)) {
      expect((await openSocket(server, credentials, "/worker")) !== null, caller).toBe(caller === "worker");
      const client = await openSocket(server, credentials);
      const answered = [];
      for (const event of events) client?.socket.emit(event, {}, () => answered.push(event));
      await client?.news();
      expect(answered).toEqual([]);
    }
  });
});
