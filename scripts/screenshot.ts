// Retakes docs/screenshot.png: a real run through the real engine, with a stand-in for the agent.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/node/package";
import { openBrowser, temporaryFolder, waitFor } from "../tests/support";
import { stagedRepository, stageVariables, startStagedServer } from "./lib/stage";

const scratch = temporaryFolder("screenshot");
process.env.RALPH_TEST_ROOT = scratch;
const server = await startStagedServer();
try {
  const project = await server.api.project.add.mutate({ source: stagedRepository(), name: "Storefront" });
  const { run } = await server.api.run.start.mutate({
    projectId: project.id,
    prds: [{ path: "prd.json" }],
    settings: { agent: "claude", model: "sonnet" },
    variables: stageVariables({ "US-005": "retry", "US-007": "delete-test", "US-010": "stall", "US-011": "stall" }),
  });
  const { page, close } = await openBrowser(server, {
    colorScheme: "dark",
    deviceScaleFactor: 2,
    viewport: { width: 1440, height: 840 },
  });
  await page.goto(`/runs/${run.id}`);
  await waitFor(async () => {
    const { storyCounts } = (await server.api.run.get.query({ run: run.id })).run;
    return storyCounts.done === 8 && storyCounts.running === 2;
  });
  await page.getByText("Now the tests, including the repeated webhook.").waitFor({ timeout: 120_000 });
  // The colours of the code come a moment later.
  await page.waitForTimeout(3000);
  await page.screenshot({ path: join(packageRoot, "docs/screenshot.png") });
  await close();
} finally {
  await server.stop();
  rmSync(scratch, { recursive: true, force: true });
}
