import { afterAll, beforeAll, expect, test } from "vitest";
import { prdOf, WORK } from "../engine/scenario";
import { makeRepository, startServer, type TestServer } from "../support";

let server: TestServer;
beforeAll(async () => {
  server = await startServer({ slots: 1 });
});
afterAll(() => server?.stop());

test("the command line takes the project's prdPath before a usual place, and a stored PRD by its name", async () => {
  const cwd = makeRepository({ "prd.json": prdOf(["USUAL"]), "work/next.json": prdOf(["NAMED"]) });
  const { id: projectId } = await server.api.project.add.mutate({ source: cwd });
  await server.api.settings.changeProject.mutate({ projectId, set: { prdPath: "work/next.json" } });
  await server.api.prd.import.mutate({ projectId, path: "kept.json", text: prdOf(["STORED"], { name: "Kept" }) });
  const run = (...args) => server.cli(["run", "--agent-command", WORK, "--json", ...args], { cwd });
  const ids = ({ stdout }) => JSON.parse(stdout).stories.map(({ id }) => id);

  expect(ids(await server.cli(["story", "list", "--json"], { cwd }))).toEqual(["NAMED"]);
  expect(ids(await run())).toEqual(["NAMED"]);
  expect(ids(await run("--stored-prd", "kept"))).toEqual(["STORED"]);
  expect(await run("--stored-prd", "other")).toMatchObject({ code: 2, stderr: expect.stringContaining('"Kept"') });
});
