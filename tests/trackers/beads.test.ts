import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { prdOf, statuses, WORK, watchRun } from "../engine/scenario";
import { git, makeRepository, startServer, type TestServer, temporaryFolder, waitFor, writeFiles } from "../support";
import { bead, jsonl } from "./beads";
import { findBd, startBd } from "./real-bd";

const programs = findBd();
const FILE = ".beads/issues.jsonl";
let server: TestServer;
let bd: Awaited<ReturnType<typeof startBd>> | null;
let env: Record<string, string>;
beforeAll(async () => {
  bd = programs && (await startBd(programs));
  env = { PATH: [bd?.binFolder, process.env.PATH].filter(Boolean).join(delimiter) };
  server = await startServer({ slots: 2, env });
});
afterAll(() => Promise.all([server?.stop(), bd?.stop()]));

/** A run from the CLI whose agent waits until `open` is called. */
async function startHeld(cwd, flags, env = {}) {
  const gate = join(temporaryFolder("gate"), "open");
  const agent = `until [ -e ${gate} ]; do sleep 0.05; done; ${WORK}`;
  const common = ["--agent-command", agent, "--no-sandbox", "--parallel", "1", "--detach", "--json"];
  const started = await server.cli(["run", ...flags, ...common], { cwd, env });
  expect(started.code, started.stderr).toBe(0);
  const { run } = await server.api.run.get.query({ run: JSON.parse(started.stdout).id });
  return { ...watchRun(server, run), open: () => writeFileSync(gate, "") };
}

describe.skipIf(!programs)("with the real bd", () => {
  let cwd: string;
  beforeAll(async () => {
    const stories = [
      { id: "A", title: "--help", priority: 1 },
      { id: "B", dependsOn: ["C"] },
      "C",
      { id: "D", passes: true },
    ];
    cwd = makeRepository({ "prd.json": prdOf(stories) });
    await bd.init(cwd);
  });
  const byTitle = async () =>
    Object.fromEntries((await bd.json(cwd, "list", "--all")).map((each) => [each.title, each]));

  test("a PRD becomes an epic, whose beads are claimed, added to in mid-run, and closed as they land", async () => {
    const convert = () => server.cli(["prd", "convert", "prd.json", "--to", "beads", "--label", "api"], { cwd, env });
    const converted = await convert();
    expect(converted.stderr).toContain("Made an epic with 4 tasks, through bd.");
    const epic = converted.stdout.trim();
    expect((await convert()).stderr).toContain(`The epic ${epic} is called "Demo" already.`);
    const listed = (await server.cli(["tracker", "list"], { cwd })).stdout;
    expect(listed).toMatch(/beads +available +Through bd in the checkout/);
    expect(listed).toMatch(new RegExp(`${epic} +3 open +Demo`));

    const run = await startHeld(cwd, ["--epic", epic, "--label", "api"]);
    const claimed = await waitFor(async () => (await byTitle())["--help"], { intervalMs: 300 });
    expect(claimed).toMatchObject({ acceptance_criteria: "- Its file exists", labels: ["api"] });
    await waitFor(async () => (await byTitle())["--help"].status === "in_progress", { intervalMs: 300 });
    const late = await bd.json(cwd, "create", "Late", `--parent=${epic}`, "--labels=api", "--priority=4");
    expect((await server.cli(["tracker", "refresh", run.run], { cwd })).stdout).toBe(`Added 1 story: ${late.id}.\n`);
    run.open();

    expect((await run.rest()).run.status).toBe("completed");
    const landed = (await run.subjects()).filter((subject) => subject.startsWith("feat"));
    expect(landed.map((subject) => subject.split(" - ")[1])).toEqual(["--help", "Story C", "Story B", "Late"]);
    const isClosed = (beads) =>
      Object.values(beads).every(({ id, status }) => id === epic || status === "closed") && beads;
    const beads = await waitFor(async () => isClosed(await byTitle()), { intervalMs: 500 });
    const { commit } = await run.story(claimed.id);
    expect(beads["--help"]).toMatchObject({
      assignee: "ralph-fleet",
      close_reason: expect.stringContaining(commit.slice(0, 12)),
    });
  });

  test("bd is not started where it would run a script of the checkout", async () => {
    writeFiles(cwd, { ".beads/hooks/on_close": "#!/bin/sh\n" });
    const { code, stderr } = await server.cli(["run", "--tracker", "beads", "--agent-command", WORK], { cwd });
    expect(code).not.toBe(0);
    expect(stderr).toContain("bd would run .beads/hooks/on_close outside the sandbox");
  });
});

describe("with only issues.jsonl", () => {
  const BEADS = [
    bead("s-e", { issue_type: "epic" }),
    bead("s-f", { issue_type: "epic" }),
    bead("s-1", { parent: "s-e", blockedBy: ["s-2"], kept: "as it is" }),
    bead("s-2", { parent: "s-f" }),
    bead("s-3"),
  ];
  const records = (text) =>
    Object.fromEntries(
      text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
        .map((each) => [each.id, each]),
    );

  test("a claim is given back when the run stops, and the checkout changes in nothing but that file", async () => {
    const cwd = makeRepository({ [FILE]: jsonl(BEADS) });
    const read = () => records(readFileSync(join(cwd, FILE), "utf8"));
    const run = await startHeld(cwd, ["--epics", "s-e,s-f"]);
    await waitFor(() => read()["s-2"].status === "in_progress");
    await server.api.run.stop.mutate({ run: run.run, force: true });
    await waitFor(() => read()["s-2"].status === "open");
    expect(read()["s-2"].assignee).toBeUndefined();

    run.open();
    await server.api.run.resume.mutate({ run: run.run });
    await waitFor(() => read()["s-1"].status === "closed" && read()["s-2"].status === "closed");
    expect(read()["s-1"].kept).toBe("as it is");
    expect(read()["s-3"]).toEqual(BEADS[4]);
    expect(git(cwd, "status", "--porcelain").trim()).toBe(`M ${FILE}`);
  });

  test("without a checkout, the commit that lands a bead closes it", async () => {
    const source = makeRepository({ [FILE]: jsonl(BEADS) });
    await server.api.project.ensure.mutate({ name: "far", path: source, host: "elsewhere", defaultBranch: "main" });
    git(source, "config", "ralph-fleet.project", "far");
    const watched = await startHeld(source, ["--epic", "s-f"], {
      RALPH_FLEET_URL: server.url,
      RALPH_FLEET_TOKEN: server.token,
    });
    watched.open();
    expect(statuses(await watched.rest())).toEqual({ "s-2": "done" });
    const onBranch = records(watched.hub("show", `refs/heads/ralph/beads-s-f:${FILE}`));
    expect([onBranch["s-1"].status, onBranch["s-2"].status]).toEqual(["open", "closed"]);
    expect(git(source, "status", "--porcelain")).toBe("");
  });

  test("a PRD is added to the file, but never through a link", async () => {
    const cwd = makeRepository({
      [FILE]: jsonl(BEADS).trim(),
      "prd.json": prdOf(["A", { id: "B", dependsOn: ["A"] }]),
    });
    const epic = (await server.cli(["prd", "convert", "prd.json", "--to", "beads"], { cwd })).stdout.trim();
    const plan = await server.cli(["run", "--epic", epic, "--agent-command", WORK, "--dry-run", "--json"], { cwd });
    expect(JSON.parse(plan.stdout).stories).toMatchObject([{ title: "Story A" }, { dependsOn: [`${epic}.1`] }]);

    const linked = makeRepository({ "prd.json": prdOf(["A"], { name: "Other" }) });
    symlinkSync(join(cwd, ".beads"), join(linked, ".beads"));
    const refused = await server.cli(["prd", "convert", "prd.json", "--to", "beads"], { cwd: linked });
    expect(refused.stderr).toContain(".beads is a symbolic link");
  });
});

test("refreshing a run of a PRD file adds what is new in it", async () => {
  const cwd = makeRepository({ "prd.json": prdOf(["A"]) });
  const run = await startHeld(cwd, []);
  writeFiles(cwd, {
    "prd.json": prdOf([
      { id: "A", title: "Renamed" },
      { id: "B", dependsOn: ["A"] },
    ]),
  });
  expect((await server.cli(["tracker", "refresh", run.run], { cwd })).stdout).toBe("Added 1 story: B.\n");
  run.open();
  expect((await run.rest()).stories).toMatchObject([
    { title: "Story A", status: "done" },
    { key: "B", status: "done" },
  ]);
});

test.each([
  [["--epic", "e", "--milestone", "m"], 'These flags name both "beads" and "issues"'],
  [["--tracker", "issues"], "Choose the issues by a label, a milestone or their numbers"],
  [["--issue", "#4"], "This project is connected to no forge."],
])("run %j is refused", async (flags, message) => {
  const { code, stderr } = await server.cli(["run", ...flags], { cwd: makeRepository() });
  expect(stderr).toContain(message);
  expect(code).not.toBe(0);
});
