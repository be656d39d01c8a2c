import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { isAtRest } from "@/core/statuses";
import { addProject, prdText, runUntil, SCRIPTED, waitForStatus } from "../dashboard/runs";
import { startScenario } from "../engine/scenario";
import { serveHttp, TOKEN } from "../projects/forge";
import {
  createAdmin,
  git,
  makeRepository,
  requireProgram,
  startServer,
  temporaryFolder,
  waitFor,
  writeFiles,
} from "../support";
import { addPerson, openSocket } from "./team";

describe.skipIf(!requireProgram("bwrap"))("roles", () => {
  let [server, projectId, member, maintainer] = [];
  const prds = [{ path: "prd.json", text: prdText("Plan", ["Add"]) }];
  const plan = ({ api }, input) => api.run.plan.mutate({ projectId, prds, ...input });
  const variable = (name) => ({ variables: [{ name, value: "http://127.0.0.1:1", isSecret: true }] });

  beforeAll(async () => {
    const home = temporaryFolder("user");
    const helper = `[credential]\n\thelper = "!f() { echo username=server; echo password=${TOKEN}; }; f"\n`;
    writeFiles(home, { ".gitconfig": helper });
    server = await startServer({ env: { HOME: home } });
    await createAdmin(server);
    projectId = await addProject(server, "Shop");
    member = await addPerson(server, "member", { roles: { [projectId]: "member" } });
    maintainer = await addPerson(server, "maintainer", {
      canCreateProjects: true,
      roles: { [projectId]: "maintainer" },
    });
  });
  afterAll(() => server?.stop());

  test.each([
    ["agentCommand", { settings: { agentCommand: "true" } }],
    ["reviewAgentCommand", { settings: { reviewAgentCommand: "true" } }],
    ["setup", { settings: { setup: "true" } }],
    ["hookOnStart", { settings: { hookOnStart: ["true"] } }],
    ["allowedHosts", { settings: { allowedHosts: ["example.com"] } }],
    ["network", { settings: { network: "open" } }],
    ["ANTHROPIC_BASE_URL", variable("ANTHROPIC_BASE_URL")],
    ["NODE_OPTIONS", variable("NODE_OPTIONS")],
    [".npmrc", { files: [{ path: ".npmrc", base64: "" }] }],
    ["run without", { settings: { checks: [] } }],
    ["change", { settings: { checks: [{ ...SCRIPTED.checks[0], advisory: true }] } }],
  ])("a run's %s is for a maintainer, not a member", async (word, input) => {
    const refusal = { data: { code: "FORBIDDEN" }, message: expect.stringContaining(word) };
    await expect(member.api.run.start.mutate({ projectId, prds, ...input })).rejects.toMatchObject(refusal);
    await expect(member.api.project.startTest.mutate({ projectId, ...input })).rejects.toMatchObject(refusal);
    expect((await plan(maintainer, input)).stories).toHaveLength(1);
  });

  test("a member's checks come on top of the project's, and a maintainer's in their place", async () => {
    const input = { settings: { checks: [{ command: "true" }], maxCostUsd: 5 }, ...variable("ANTHROPIC_API_KEY") };
    expect((await plan(member, input)).checks).toEqual([...SCRIPTED.checks, { command: "true" }]);
    expect((await plan(maintainer, input)).checks).toEqual([{ command: "true" }]);
  });

  test("only an admin turns the sandbox off", async () => {
    await expect(plan(maintainer, { settings: { sandbox: false } })).rejects.toThrow("sandbox:disable");
    const set = { sandbox: false };
    await expect(maintainer.api.settings.changeProject.mutate({ projectId, set })).rejects.toThrow("sandbox:disable");
  });

  test("a member can neither widen a run that has started, nor approve its weakened proof", async () => {
    const { id: run } = await runUntil(server, "needs_attention", { projectId, name: "held", titles: ["Delete"] });
    const { api } = member;
    await expect(api.run.adjust.mutate({ run, settings: { agentCommand: "true" } })).rejects.toThrow("agentCommand");
    await expect(api.run.resume.mutate({ run, ...variable("OPENAI_BASE_URL") })).rejects.toThrow("OPENAI_BASE_URL");
    await expect(api.story.approve.mutate({ run, story: "US-1" })).rejects.toThrow("run:approve");
    await maintainer.api.story.approve.mutate({ run, story: "US-1" });
    await waitForStatus(server, run, "completed");
  });

  test("a profile's command counts only where its owner is a maintainer", async () => {
    for (const { api } of [member, maintainer])
      await api.profile.save.mutate({ name: "own", agent: "command", command: "true" });
    const input = { settings: { profile: "own" } };
    await expect(plan(member, input)).rejects.toThrow("member is not a maintainer here");
    expect((await plan(maintainer, input)).stories).toHaveLength(1);
  });

  test("a profile stops counting in the middle of a run when its owner is demoted", async () => {
    const setRole = (role) => server.api.member.set.mutate({ projectId, email: maintainer.email, role });
    const input = { projectId, prds, name: "demoted", settings: { profile: "own" }, once: true };
    const { id: run } = (await maintainer.api.run.start.mutate(input)).run;
    await waitFor(async () => isAtRest((await server.api.run.get.query({ run })).run.status));
    await setRole("member");
    await maintainer.api.run.resume.mutate({ run });
    await waitFor(async () =>
      JSON.stringify(await server.api.run.activity.query({ run })).includes("not a maintainer"),
    );
    await server.api.run.stop.mutate({ run, force: true });
    await setRole("maintainer");
  });

  test("only an admin shares a credential that has an address of its own", async () => {
    const credential = {
      name: "own",
      agent: "claude",
      kind: "api_key",
      value: "dummy-key-1234",
      baseUrl: "http://127.0.0.1:1",
    };
    await expect(member.api.credential.add.mutate({ ...credential, isShared: true })).rejects.toThrow("Only an admin");
    const { id } = await member.api.credential.add.mutate(credential);
    await expect(member.api.credential.edit.mutate({ id, isShared: true })).rejects.toThrow("Only an admin");
  });

  test("a socket goes quiet the moment that its person's role is taken away", async () => {
    const live = await startScenario(server, { stories: ["A"], agent: "while :; do echo tick; sleep 0.05; done" });
    const setRole = (role) =>
      server.api.member.set.mutate({ projectId: live.input.projectId, email: member.email, role });
    await Promise.all([live.printed("A", "tick"), setRole("viewer")]);
    const [{ id: jobId }] = await live.iterations("A");
    const [removed, admin] = await Promise.all(
      [member, { headers: { authorization: `Bearer ${server.token}` } }].map((each) => openSocket(server, each)),
    );
    for (const { ask } of [removed, admin]) await Promise.all([ask("runs:watch", null), ask("log:watch", jobId)]);
    await waitFor(async () => (await removed.news("log:grew")).length > 0);

    await setRole(null);
    expect(await removed.news("changed")).toContainEqual({ event: "changed", payload: "access-lost" });
    await admin.news();
    await waitFor(async () => (await admin.news("log:grew")).length > 0);
    await server.api.run.stop.mutate({ run: live.run, force: true });
    await waitFor(async () => (await admin.news("run:changed")).length > 0);
    expect((await removed.news()).filter(({ event }) => event !== "changed")).toEqual([]);
  });

  test("whoever adds a project maintains it, but gets neither the server's disk nor its git login", async () => {
    const root = temporaryFolder("forge");
    for (const name of ["private", "own"]) git(root, "clone", "--bare", makeRepository({ name }), `${name}.git`);
    const forge = await serveHttp(root);
    const add = ({ api }, source, credential) => api.project.add.mutate({ source, credential });
    for (const path of [root, `file://${root}`])
      await expect(add(maintainer, path)).rejects.toThrow("project:add-path");
    await expect(add(maintainer, `${forge.url}/private.git`)).rejects.toThrow("give a token");
    expect(forge.passwords).toEqual([]);

    await add(server, `${forge.url}/private.git`);
    const credential = { kind: "token", token: TOKEN };
    await expect(add(maintainer, `${forge.url}/private.git`, credential)).rejects.toThrow("Ask an admin");
    const { id } = await add(maintainer, `${forge.url}/own.git`, credential);
    expect((await maintainer.api.account.me.query()).grants.roles).toEqual({
      [projectId]: "maintainer",
      [id]: "maintainer",
    });
  });

  test("no address or branch name reaches git as an option or a transport", async () => {
    const trace = join(temporaryFolder("trace"), "ran");
    const touch = `touch\${IFS}${trace}`;
    const sources = [
      ...[`--upload-pack=${touch}`, `ext::sh -c ${touch}`, `ext::${touch}`, "fd::3", `-oProxyCommand=${touch}:x`],
      ...["", "git@", "["].flatMap((before) => ["-", "%2d"].map((dash) => `ssh://${before}${dash}oProxyCommand=x/y`)),
      ...["127.0.0.1:--upload-pack=x", "http://127.0.0.1:1/x%0ahost=y", "helper://127.0.0.1/x"],
    ];
    for (const source of sources) {
      await expect(maintainer.api.project.add.mutate({ source }), source).rejects.toThrow("Give a git address");
    }
    for (const branch of [`--upload-pack=${touch}`, "-f", "a:refs/heads/main", "refs/heads/main", "a\nb"]) {
      await expect(plan(member, { branch }), branch).rejects.toThrow("not a name that git accepts");
    }
    expect(existsSync(trace)).toBe(false);
  });
});
