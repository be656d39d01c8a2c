import { describe, test } from "vitest";
import { startScenario, WORK } from "../engine/scenario";
import { ask, startListener } from "../worker/listeners";
import { canBrowse, see, shareDashboard } from "./dashboard";

describe.skipIf(!canBrowse)("a blocked host", () => {
  const dashboard = shareDashboard();

  test("shows on the run's page, where one click lets the agent through", async () => {
    const { url, host } = await startListener();
    const agent = `until ${ask.byProxy(url)} -f; do sleep 0.2; done; ${WORK}`;
    const { run } = await startScenario(dashboard.server, { stories: ["A"], agent });
    await dashboard.open(`/runs/${run}`);
    await dashboard.button(`Allow ${host}`).click();
    await see(dashboard.region("Blocked hosts")).toBeHidden();
    await see(dashboard.page.getByText("Completed", { exact: true }).first()).toBeVisible();
  });
});
