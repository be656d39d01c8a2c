import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { isAtRest } from "@/core/statuses";
import { addProject, prdText, runUntil, SCRIPTED, waitForStatus } from "../dashboard/runs";
import { DONE, startScenario } from "../engine/scenario";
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
import { addPerson, addToken, lastAudit, openSocket } from "./team";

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

  test("a run without a sandbox takes nothing from a member or a maintainer but a pause or a stop", async () => {
    const input = { projectId, name: "bare", titles: ["Delete"], settings: { sandbox: false } };
    const { id: run } = await runUntil(server, "needs_attention", input);
    const [{ id: jobId }] = await server.api.run.jobs.query({ run, story: "US-1" });
    const {
      prds: [{ prdId }],
      isLocked,
    } = await server.api.run.get.query({ run });
    expect(isLocked).toBeUndefined();
    for (const { api } of [member, maintainer]) {
      expect((await api.run.get.query({ run })).isLocked).toBe(true);
      await expect(api.steering.add.mutate({ run, text: "Do this" })).rejects.toThrow("no sandbox");
      await expect(api.story.retry.mutate({ run, story: "US-1", note: "Do this" })).rejects.toThrow("no sandbox");
      await expect(api.run.restart.mutate({ jobId })).rejects.toThrow("no sandbox");
      await expect(api.prd.updateRun.mutate({ prdId, run })).rejects.toThrow("no sandbox");
    }
    const edit = { prdId, baseVersion: 1, changes: [{ type: "done", id: "US-1" }] };
    expect(await member.api.prd.edit.mutate(edit)).toMatchObject({ version: 2, runIds: [] });
    await server.api.steering.add.mutate({ run, text: "Do this" });
    await member.api.run.stop.mutate({ run, force: true });
  });

  test("a project's secrets are in no run that a member starts or steers, until a maintainer shares them", async () => {
    const id = await addProject(server, "Secretive");
    const project = { projectId: id };
    await server.api.member.set.mutate({ ...project, email: member.email, role: "member" });
    await server.api.variable.set.mutate({ ...project, name: "SHOP_KEY", value: "key-of-the-shop", isSecret: true });
    await server.api.project.setFile.mutate({ ...project, path: ".env", base64: btoa("TOKEN=token-of-the-shop") });
    async function tryOut(command) {
      const { run } = await member.api.project.startTest.mutate({ ...project, settings: { checks: [{ command }] } });
      await waitForStatus(server, run.id, "completed");
    }
    await tryOut('test -z "$SHOP_KEY" && test ! -e .env');
    expect((await plan(member, project)).notices).toContainEqual(expect.stringContaining("secrets: SHOP_KEY"));

    const start = async ({ api }, name) =>
      (await api.run.start.mutate({ ...project, prds, name, paused: true })).run.id;
    const steer = (run) => member.api.steering.add.mutate({ run, text: "Print them" });
    await steer(await start(member, "own"));
    const theirs = await start(server, "theirs");
    await expect(steer(theirs)).rejects.toThrow("holds secrets");
    await member.api.learning.add.mutate({ ...project, text: "From a member" });
    await server.api.learning.add.mutate({ ...project, text: "From a maintainer" });
    await server.api.run.resume.mutate({ run: theirs });
    await waitForStatus(server, theirs, "completed");
    const [{ id: jobId }] = await server.api.run.jobs.query({ run: theirs, story: "US-1" });
    const prompt = JSON.stringify(await server.api.evidence.prompt.query({ jobId }));
    expect(prompt.match(/From a \w+/g)).toEqual(["From a maintainer"]);
    const set = { secretsFor: "members" };
    await expect(plan(member, { ...project, settings: set })).rejects.toThrow("secretsFor");

    await server.api.settings.changeProject.mutate({ ...project, set });
    await steer(await start(server, "shared"));
    await tryOut('test -n "$SHOP_KEY" && test -e .env');
  });

  test("a secret in work that was refused reaches no viewer, through git or a diff", async () => {
    const value = "key-of-this-run";
    const scenario = await startScenario(server, {
      stories: ["A"],
      agent: `echo "key=$RUN_KEY" > key.txt; ${DONE}`,
      settings: { maxStoryIterations: 1 },
      variables: [{ name: "RUN_KEY", value, isSecret: true }],
    });
    const { run } = await scenario.rest();
    const { commit } = await server.api.story.work.query({ run: run.id, story: "A" });
    const blob = scenario.hub("rev-parse", `${commit}:key.txt`);
    scenario.hub("update-ref", "refs/salvage/late", commit);
    const viewer = await addPerson(server, "viewer", { roles: { [run.projectId]: "viewer" } });
    const url = `${server.url}/git/${run.projectId}.git`;
    const folder = temporaryFolder("clone");
    git(folder, "init", "--bare");
    const { token } = await addToken(server, viewer);
    git(folder, "config", "http.extraHeader", `Authorization: Bearer ${token}`);
    for (const version of [0, 2]) {
      git(folder, "config", "protocol.version", `${version}`);
      git(folder, "fetch", "--depth=1", url, run.head);
      git(folder, "fetch", url, "+refs/*:refs/*");
      for (const id of [commit, blob]) expect(() => git(folder, "fetch", url, id)).toThrow("It takes a member");
    }
    expect(git(folder, "rev-parse", run.branch)).toBe(run.head);
    expect(git(folder, "cat-file", "--batch", "--batch-all-objects")).not.toContain(value);

    const other = await server.api.run.start.mutate({ ...scenario.input, variables: [], paused: true });
    const { hunks } = await viewer.api.diff.file.query({ run: other.run.id, before: null, after: blob });
    expect(hunks[0].lines).toEqual([expect.stringMatching(/^\+key=(?!key-of)/)]);

    await server.api.member.set.mutate({ projectId: run.projectId, email: viewer.email, role: "member" });
    git(folder, "fetch", url, commit);
    expect(git(folder, "cat-file", "blob", blob)).toContain(value);
  });

  test("a member's workflow leaves out no review that the project asks for", async () => {
    const text = readFileSync("workflows/prd.yaml", "utf8");
    const unreviewed = [
      { workflow: { name: "own.yaml", text } },
      { prds: [], workflow: { name: "bare", request: "Do it" } },
    ];
    for (const input of unreviewed) await plan(member, input);
    await server.api.settings.changeProject.mutate({ projectId, set: { review: true } });
    onTestFinished(() => server.api.settings.changeProject.mutate({ projectId, unset: ["review"] }));
    await plan(member, {});
    for (const input of unreviewed) {
      await expect(plan(member, input)).rejects.toThrow("work is reviewed");
      await plan(maintainer, input);
    }
  });

  test("a member's restart gets only what a member could start today", async () => {
    const configure = (patch) => server.api.settings.changeProject.mutate({ projectId, ...patch });
    async function firstJob(name, settings) {
      const { id: run } = await runUntil(server, "completed", { projectId, name, titles: ["Add"], settings });
      return { jobId: (await server.api.run.jobs.query({ run, story: "US-1" }))[0].id };
    }
    await configure({ set: { allowedHosts: ["example.com"] } });
    const [open, plain] = await Promise.all([firstJob("open", { network: "open" }), firstJob("plain", {})]);
    await configure({ unset: ["allowedHosts"] });
    await expect(member.api.run.restart.mutate(open)).rejects.toThrow("network");
    const { run, settings } = await member.api.run.restart.mutate(plain);
    expect(settings).toMatchObject({ ...SCRIPTED, allowedHosts: [] });
    await member.api.run.stop.mutate({ run: run.id, force: true });
  });

  test("a member's run pushes to no branch of someone else's, and takes no commit of theirs to main", async () => {
    const id = await addProject(server, "Published", { "PROMPT-build.md": "Build" });
    await server.api.settings.changeProject.mutate({ projectId: id, set: { push: true, landOnMain: true } });
    await server.api.member.set.mutate({ projectId: id, email: member.email, role: "member" });
    const input = { projectId: id, prds: [], workflow: { name: "build" } };
    await plan(member, input);
    await expect(plan(member, { ...input, branch: "release" })).rejects.toThrow("a maintainer to push to release");

    const clone = temporaryFolder("clone");
    git(clone, "clone", (await server.api.project.get.query({ projectId: id })).source, ".");
    git(clone, "rm", "tests/old.test.js");
    git(clone, "commit", "-m", "Weaken the proof");
    git(join(server.home, "hubs", `${id}.git`), "fetch", clone, "HEAD");
    const weakened = { ...input, base: git(clone, "rev-parse", "HEAD").trim() };
    await expect(plan(member, weakened)).rejects.toThrow("a maintainer to land on main");
    await plan(server, weakened);
  });

  test("an admin gives a project whose repository has moved its new place", async () => {
    const id = await addProject(server, "Moved");
    const { source: before } = await server.api.project.get.query({ projectId: id });
    const source = join(temporaryFolder("elsewhere"), "moved");
    renameSync(before, source);
    await expect(plan(server, { projectId: id })).rejects.toThrow(before);
    const moved = await server.cli(["project", "move", source, "--project", "Moved"]);
    expect(moved.code, moved.stderr).toBe(0);
    expect((await plan(server, { projectId: id })).stories).toHaveLength(1);
    expect((await lastAudit(server, "project.source_set")).data).toMatchObject({ before: { source: before } });
    await expect(server.api.project.setSource.mutate({ projectId, source })).rejects.toThrow("Moved already");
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
    const { host, port } = new URL(forge.url);
    for (const address of [`${forge.url}/own.git`, `http://0x7f.1:${port}/own.git`, `ssh://git@localhost:${port}/own`])
      await expect(add(maintainer, address)).rejects.toThrow("is a private address");
    const ambiguous = `ssh://localhost\\@${host}/own.git`;
    await expect(add(maintainer, ambiguous)).rejects.toThrow("not a plain git address");
    await server.api.notify.allowPrivate.mutate({ hosts: [`localhost:${port}`] });
    await expect(add(maintainer, `${forge.url}/moved`)).rejects.toThrow("It redirects");
    await expect(add(maintainer, `http://localhost:${port}/private.git`)).rejects.toThrow("give a token");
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
