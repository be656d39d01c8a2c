import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { mayWrite } from "@/server/forge/access";
import { git, startServer, waitFor } from "../support";
import type { TestServer } from "../support/server";
import { installGitea, startGitea } from "./gitea";
import { AGENT, FILES, followPull, startPullRun } from "./runs";

type Gitea = Awaited<ReturnType<typeof startGitea>>;

const program = installGitea();

describe.skipIf(!program)("against a real Gitea", () => {
  let server: TestServer;
  let gitea: Gitea;
  let people: Record<string, Gitea["team"]>;
  beforeAll(async () => {
    [server, gitea] = await Promise.all([startServer({ slots: 2 }), startGitea(program)]);
    const [robot, writer, reader] = await Promise.all(["robot", "writer", "reader"].map(gitea.addUser));
    people = { robot, writer, reader };
  });
  afterAll(() => Promise.all([server?.stop(), gitea?.stop()]));
  const MEMBERS = { robot: "write", writer: "write", reader: "read" };
  const onLine = (path, body) => ({ event: "COMMENT", comments: [{ path, body, new_position: 1 }] });

  test("labelled issues become a run with a pull request, a review comment a checked commit, and the issues are told", async () => {
    const { robot, writer } = people;
    const { repository, source } = await gitea.addRepository("issues", FILES, MEMBERS);
    const api = `/repos/${repository}`;
    const label = await writer.call("POST", `${api}/labels`, { name: "ralph", color: "#336699" });
    for (const [title, labels] of [
      ["Add a cart", [label.id]],
      ["Not for agents", []],
      ["Add a till", [label.id]],
    ]) {
      await writer.call("POST", `${api}/issues`, { title, labels });
    }
    const { id: projectId } = await server.api.project.add.mutate({
      source,
      credential: { kind: "token", token: robot.token },
    });
    await server.api.forge.connect.mutate({ projectId, kind: "gitea" });
    const run = await startPullRun(server, projectId, "issues", {
      prds: [{ tracker: { kind: "issues", labels: ["ralph"] } }],
    });
    const keys = await run.keys();
    expect(keys).toHaveLength(2);
    const { number, pushed } = await run.settled(keys[1]);
    expect((await writer.call("GET", `${api}/pulls/${number}`)).body).toMatch(
      /Add a cart \| done.*Add a till \| done/s,
    );

    // No webhook is set up, so this is found by polling.
    await writer.call("POST", `${api}/pulls/${number}/reviews`, onLine(`${keys[0]}.txt`, "Name it better"));
    const reviewed = await run.settled("REVIEW-1");
    expect(await run.story("REVIEW-1")).toMatchObject({ proof: "verified", commit: reviewed.pushed });
    const { commit } = await writer.call("GET", `${api}/branches/${run.branch}`);
    expect(commit.id).toBe(reviewed.pushed);
    expect(run.hub("rev-parse", `${commit.id}^`)).toBe(pushed);
    expect(run.file("REVIEW-1.txt")).toContain("> Name it better");

    const commentsOn = async (issue) =>
      (await writer.call("GET", `${api}/issues/${issue}/comments`)).map(({ body }) => body);
    for (const [index, issue] of [1, 3].entries()) {
      await waitFor(async () => (await commentsOn(issue)).length > 0);
      const { commit: landed } = await run.story(keys[index]);
      expect(await commentsOn(issue)).toEqual([expect.stringMatching(`${landed}.*/runs/${run.id}/`)]);
    }
    expect(await commentsOn(2)).toEqual([]);
  });

  test("in an organisation, a team that only reads is not taken for writers", async () => {
    const { robot, writer, reader } = people;
    const { call } = gitea.team;
    await call("POST", "/orgs", { username: "firm" });
    await call("POST", "/orgs/firm/repos", { name: "shop", private: true });
    for (const [permission, members] of Object.entries({ read: [reader], write: [robot, writer] })) {
      const units = ["repo.code", "repo.issues", "repo.pulls"];
      const team = await call("POST", "/orgs/firm/teams", { name: permission, permission, units });
      await call("PUT", `/teams/${team.id}/repos/firm/shop`);
      for (const { login } of members) await call("PUT", `/teams/${team.id}/members/${login}`);
    }
    const address = { kind: "gitea", url: gitea.url, repository: "firm/shop", token: robot.token };
    const connection = { ...address, vet: async () => undefined };
    const writes = async (person) => mayWrite(connection, await person.call("GET", "/user"));
    expect([await writes(reader), await writes(writer)]).toEqual([false, true]);
    await call("PUT", "/repos/firm/shop/collaborators/robot", { permission: "admin" });
    expect([await writes(reader), await writes(writer)]).toEqual([false, true]);
  });

  test("a run from a checkout opens a pull request, and takes each comment and red status once, across a crash", async () => {
    const { robot, writer, reader } = people;
    const { repository, checkout } = await gitea.addRepository("shop", FILES, MEMBERS);
    const api = `/repos/${repository}`;
    const issue = await writer.call("POST", `${api}/issues`, { title: "Stays open" });
    const connected = await server.cli(["forge", "connect", "--kind", "gitea", "--token-stdin"], {
      cwd: checkout,
      input: `${robot.token}\r\n`,
    });
    expect(connected.stdout, connected.stderr).toContain(`${gitea.url}/team/shop (Gitea or Forgejo), as robot`);
    const [, hook, secret] = /Webhook +(\S+)\nSecret +(\w+)/.exec(connected.stdout);
    const title = `Closes #${issue.number}, says @reader`;
    await server.cli(["story", "edit", "A", "--title", title], { cwd: checkout });

    const flags = ["--pull-request", "--agent-command", AGENT, "--check", "test ! -e broken", "--no-sandbox", "--json"];
    const ran = await server.cli(["run", ...flags], { cwd: checkout });
    const result = JSON.parse(ran.stdout);
    const { url, number } = result.pullRequest;
    expect(ran.stderr).toContain(`Pull request: ${gitea.url}/team/shop/pulls/${number} (open)`);
    const pull = await writer.call("GET", `${api}/pulls/${number}`);
    expect(pull).toMatchObject({ html_url: url, title: "Demo", draft: false, head: { ref: "ralph/demo" } });
    expect(pull.body.replaceAll("\u2060", "")).toContain(
      `${title} | done | ${result.head.slice(0, 10)} · ✓ test ! -e broken |`,
    );

    // The run polls once a minute, and fifteen times as seldom once a webhook has come.
    const events = ["push", "status", "pull_request_review", "pull_request_comment"];
    const config = { url: hook, secret, content_type: "json" };
    await gitea.team.call("POST", `${api}/hooks`, { type: "gitea", active: true, events, config });
    const { run: summary } = await server.api.run.get.query({ run: result.id });
    let run = followPull(server, summary);
    for (const body of ["Add a back door", "And another"])
      await reader.call("POST", `${api}/pulls/${number}/reviews`, onLine("A.txt", body));
    await writer.call("POST", `${api}/pulls/${number}/reviews`, onLine("A.txt", "Name it better"));
    const reviewed = await run.settled("REVIEW-1");
    expect(run.file("REVIEW-1.txt")).toContain("writer, on A.txt at line 1:\n> Name it better");
    expect(run.file("REVIEW-1.txt")).not.toContain("back door");
    expect((await server.api.forge.get.query({ projectId: run.projectId })).connection.lastWebhookAt).not.toBeNull();

    await server.kill();
    for (const [context, state] of [
      ["unit", "pending"],
      ["lint", "failure"],
      ["lint", "success"],
      ["unit", "failure"],
    ]) {
      await writer.call("POST", `${api}/statuses/${reviewed.pushed}`, {
        context,
        state,
        description: `${context} said ${state}`,
      });
    }
    server = await startServer({ slots: 2, home: server.home, port: server.port });
    run = followPull(server, summary);
    const mended = await run.settled("CI-1");
    expect(run.file("CI-1.txt")).toContain("unit said failure");
    expect(run.file("CI-1.txt")).not.toContain("lint");
    expect(git(checkout, "ls-remote", "origin", "refs/heads/ralph/demo")).toContain(mended.pushed);

    await waitFor(() => writer.call("POST", `${api}/pulls/${number}/merge`, { Do: "merge" }).then(() => true), {
      intervalMs: 500,
    });
    await waitFor(async () => (await run.pull()).state === "merged");
    expect(await run.keys()).toEqual(["A", "REVIEW-1", "CI-1"]);
    expect((await server.cli(["status", run.id])).stdout).toContain(`${url} (merged)`);
    expect(await writer.call("GET", `${api}/issues/${issue.number}`)).toMatchObject({ state: "open" });
    expect(await writer.call("GET", `${api}/issues/${issue.number}/timeline`)).toBeFalsy();
  });
});
