import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, test } from "vitest";
import { jobPath } from "@/core/page-paths";
import { startServer, temporaryFolder, waitFor, writeFiles } from "../support";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";
import { startRun } from "./run-fixtures/runs";

/** Asked for its version, it answers only with an empty home and none of the worker's variables. */
const REPLAY = `#!/bin/sh
[ "$1" = --version ] || exec cat output.jsonl
[ -z "$(ls -A ~)$WORKERS_OWN" ] && echo "Agent 1.2.3-beta.4."
`;

function startReplayingServer() {
  const [programs, HOME] = [temporaryFolder("agents"), temporaryFolder("user")];
  writeFiles(programs, { codex: REPLAY, gemini: REPLAY });
  writeFiles(HOME, { ".codex/auth.json": "{}" });
  return startServer({ slots: 1, env: { HOME, WORKERS_OWN: "1", PATH: programs + delimiter + process.env.PATH } });
}

describe.skipIf(!canBrowse)("other agents, replayed from recordings", () => {
  const dashboard = shareDashboard({}, startReplayingServer);

  test.each([
    ["codex", "OPENAI_API_KEY"],
    ["gemini", "GEMINI_API_KEY"],
  ])("%s's transcript has whole messages, its subagent and an unknown event", async (agent, name) => {
    const { page, server } = dashboard;
    const recording = readFileSync(new URL(`../agents/recordings/${agent}/subagent.jsonl`, import.meta.url));
    const run = await startRun(server, {
      ...{ name: agent, stories: [{ id: "A", title: "Delegate" }], once: true, settings: { agent } },
      files: { "output.jsonl": `${recording}{"type":"from-a-later-version"}\n` },
      variables: [{ name, value: "a-dummy-key", isSecret: true }],
    });
    const jobId = await run.firstIteration("A");
    await waitFor(async () => (await run.jobs("A"))[0].endedAt);
    for (const viewport of VIEWPORTS) {
      await page.setViewportSize(viewport);
      await dashboard.open(jobPath(run.id, jobId));
      const log = page.getByRole("log");
      await see(log.getByText("Parent finished; there is more to do.", { exact: true })).toBeVisible();
      await log.getByRole("button", { name: "An event of an unknown kind" }).click();
      await see(log).toContainText("from-a-later-version");
      await page.keyboard.press("t");
      await see(page.getByRole("complementary", { name: "Subagents" })).toContainText(/CHILD-TASK.*Ended/);
      await auditPage(page);
    }
  });

  test("the worker reports each one's version, and whether it is signed in", async () => {
    const agents = await waitFor(async () => {
      const [{ description }] = await dashboard.server.api.worker.list.query();
      const found = description.agents.filter(({ name }) => name === "codex" || name === "gemini");
      return found.every(({ version }) => version) && found;
    });
    expect(agents).toMatchObject([
      { name: "codex", version: "1.2.3-beta.4", signedIn: true, sharesLogin: false },
      { name: "gemini", version: "1.2.3-beta.4", signedIn: false, sharesLogin: false },
    ]);
  });
});
