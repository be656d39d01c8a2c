import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { statuses, WORK, watchRun } from "../engine/scenario";
import { type Gitea, installGitea, startGitea } from "../forge/gitea";
import { FORGE_TOKEN, REPOSITORY, startLocalForge } from "../forge/local-forge";
import { serveIssues } from "../forge/local-issues";
import { makeRepository, startServer, type TestServer, waitFor } from "../support";

const program = installGitea();
let server: TestServer;
beforeAll(async () => {
  server = await startServer({ slots: 2 });
});
afterAll(() => server?.stop());

async function addProject(connection) {
  const { id: projectId } = await server.api.project.add.mutate({ source: makeRepository({ "a.txt": "" }) });
  await server.api.forge.connect.mutate({ projectId, ...connection });
  await server.api.settings.changeProject.mutate({
    projectId,
    set: { agentCommand: WORK, sandbox: false, pullRequest: false },
  });
  const input = (query) => ({ projectId, prds: [{ tracker: { kind: "issues", ...query } }] });
  return {
    projectId,
    plan: async (query) => (await server.api.run.plan.mutate(input(query))).stories.map(({ key }) => key),
    start: async (query) => watchRun(server, (await server.api.run.start.mutate(input(query))).run),
    runs: async () =>
      (await server.api.run.list.query({ projectId })).runs
        .map(({ name }) => name)
        .filter((name) => /^issue-/.test(name)),
    look: () => server.api.tracker.checkStartLabel.mutate({ projectId }),
  };
}

describe.each(["github", "gitlab"])("on a local %s", (kind) => {
  let forge: Awaited<ReturnType<typeof startLocalForge>>;
  let issues: ReturnType<typeof serveIssues>;
  let project: Awaited<ReturnType<typeof addProject>>;
  beforeAll(async () => {
    forge = await startLocalForge(kind);
    issues = serveIssues(forge);
    project = await addProject({ kind, url: forge.url, repository: REPOSITORY, token: FORGE_TOKEN });
  });
  afterAll(() => forge?.stop());

  test("every page is read, by any of the labels and by milestone, without pull requests or confidential issues", async () => {
    const many = Array.from({ length: 120 }, () => `issue-${issues.add({ labels: ["many"] }).number}`);
    const planned = `issue-${issues.add({ labels: ["other"], milestone: "v1" }).number}`;
    issues.add({ labels: ["many"], milestone: "v1", isNotForRuns: true });
    issues.add({ labels: ["many"], isOpen: false });
    expect(await project.plan({ labels: ["many", "other"] })).toEqual([...many, planned]);
    expect(await project.plan({ milestone: "v1" })).toEqual([planned]);
    await expect(project.plan({ milestone: "v2" })).rejects.toThrow("Issues v2: nothing that is open matches.");
    await expect(project.plan({ numbers: [9999] })).rejects.toThrow("There is no issue 9999.");
  });

  test("a comment arrives once, after a rate limit and a lost answer, and a refresh adds the new issue", async () => {
    const first = issues.add({ labels: ["ready"] });
    forge.limit(/^GET .*(comments|notes)$/, 1);
    forge.fail(/^POST .*(comments|notes)$/, { isAfter: true });
    const run = await project.start({ labels: ["ready"] });
    await run.rest();
    const second = issues.add({ labels: ["ready"] });
    expect(await server.api.tracker.refresh.mutate({ run: run.run })).toEqual({
      added: [`issue-${second.number}`],
      notices: [],
    });
    expect((await server.api.tracker.refresh.mutate({ run: run.run })).added).toEqual([]);

    // One read met the limit, two came before a comment, and one found the comment whose answer was lost.
    const reads = () => forge.requests.filter(({ method, path }) => method === "GET" && /comments$|notes$/.test(path));
    await waitFor(() => reads().length === 4 && second.comments.length > 0 && first.comments.length > 0);
    for (const { number, comments } of [first, second]) {
      const { commit } = await run.story(`issue-${number}`);
      expect(comments).toEqual([expect.stringContaining(`Landed on \`ralph/issues-ready\` as ${commit}.`)]);
      expect(comments[0]).toContain(`/runs/${run.run}/stories/issue-${number})`);
    }
  });

  test("a poll starts one run, and only for a label that someone with write access has put on since", async () => {
    forge.members.set("writer", "write").set("triager", "read");
    const [old, ...others] = Array.from({ length: 4 }, () => issues.add({}));
    issues.label(old, "go", "writer");
    old.events[0].at = "2020-01-01T00:00:00Z";
    await server.api.tracker.setStartLabel.mutate({ projectId: project.projectId, label: "go" });
    for (const [index, login] of ["stranger", "triager", "writer"].entries()) issues.label(others[index], "go", login);

    forge.fail(/events$/);
    expect((await project.look()).trouble).toContain("answered 502");
    expect((await project.look()).trouble).toBeNull();
    await project.look();
    await waitFor(() => others[2].comments.length > 0);
    await project.look();
    expect(await project.runs()).toEqual([`issue-${others[2].number}-go`]);
  });

  test("a trigger leaves out an issue that a stranger has labelled", async () => {
    const { projectId } = project;
    forge.members.set("writer", "write");
    const [theirs, ours] = [issues.add({}), issues.add({})];
    issues.label(theirs, "bug", "stranger");
    issues.label(ours, "bug", "writer");
    const request = { prds: [{ tracker: { kind: "issues", labels: ["bug"] } }] };
    const { id } = await server.api.trigger.save.mutate({ projectId, name: "bugs", schedule: null, request });
    await server.api.trigger.fire.mutate({ projectId, id });
    const run = await waitFor(async () => (await server.api.run.list.query({ projectId, name: "issues-bug" })).runs[0]);
    const { stories, notices } = await server.api.run.get.query({ run: run.id });
    expect(stories.map(({ key }) => key)).toEqual([`issue-${ours.number}`]);
    expect(notices).toContain(`Left out, as nobody with write access put the label on: #${theirs.number}.`);
  });
});

describe.skipIf(!program)("on a real Gitea", () => {
  let gitea: Gitea;
  afterAll(() => gitea?.stop());

  test("issues are read by label and milestone, and a label starts a run by webhook", async () => {
    gitea = await startGitea(program);
    const [robot, former] = await Promise.all(["robot", "former"].map(gitea.addUser));
    const { repository } = await gitea.addRepository("shop", { "a.txt": "" }, { robot: "write", former: "write" });
    const call = (method, path, body, user = gitea.team) => user.call(method, `/repos/${repository}${path}`, body);
    const label = await call("POST", "/labels", { name: "go", color: "#00aabb" });
    const milestone = await call("POST", "/milestones", { title: "v1" });
    for (const title of ["One", "Two", "Three"]) await call("POST", "/issues", { title, milestone: milestone.id });
    const project = await addProject({ kind: "gitea", url: gitea.url, repository, token: robot.token });
    const { projectId } = project;
    expect(await project.plan({ milestone: "v1" })).toEqual(["issue-1", "issue-2", "issue-3"]);
    await expect(project.plan({ labels: ["unknown"] })).rejects.toThrow("nothing that is open matches");

    const set = await server.cli(["tracker", "start-label", "go", "--project", projectId]);
    expect(set.stdout).toContain('The label "go" starts a run of its issue');
    await call("POST", "/issues/1/labels", { labels: [label.id] }, former);
    await call("PUT", "/collaborators/former", { permission: "read" });
    const { webhookSecret: secret } = await server.api.forge.renewSecret.mutate({ projectId });
    const url = (await server.api.forge.get.query({ projectId })).connection.webhookUrl;
    await call("POST", "/hooks", {
      type: "gitea",
      active: true,
      events: ["issues"],
      config: { url, secret, content_type: "json" },
    });
    await call("POST", "/issues/3/labels", { labels: [label.id] });

    const [{ body }, ...more] = await waitFor(async () =>
      call("GET", "/issues/3/comments").then((all) => all.length > 0 && all),
    );
    expect(body).toContain("Landed on `ralph/issue-3-go`");
    expect(more).toEqual([]);
    expect((await server.api.forge.get.query({ projectId })).connection.lastWebhookAt).not.toBeNull();
    expect(await project.runs()).toEqual(["issue-3-go"]);
    expect(statuses(await server.api.run.get.query({ run: "issue-3-go" }))).toEqual({ "issue-3": "done" });
  });
});
