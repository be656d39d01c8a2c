import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { prdOf, startScenario, WORK } from "../engine/scenario";
import { makeRepository } from "../support";
import { auditPage } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

const TASKS = JSON.stringify({
  project: "Shop",
  tasks: [
    { key: "T-1", name: "Keep a cart for each visitor", steps: ["It survives a reload"], done: true, owner: "web" },
    { key: "T-2", name: "Pay by card", steps: ["The form is user-friendly"], done: false, needs: ["T-1"] },
    { key: "T-3", name: "Send a <b>receipt</b>", done: false },
  ],
});

describe.runIf(canBrowse)("PRDs in the browser", () => {
  const dashboard = shareDashboard();
  const { button, region, open } = dashboard;
  const rows = () => dashboard.page.getByRole("list", { name: "Stories" }).getByRole("listitem");
  const field = (name) => dashboard.page.getByRole("textbox", { name, exact: true });
  const tab = (name) => dashboard.page.getByRole("tab", { name }).click();
  async function act(id, name) {
    await button(`Actions for ${id}`).click();
    await dashboard.page.getByRole("menuitem", { name }).click();
  }
  let [projectId, prdId] = ["", ""];
  const stored = () => dashboard.server.api.prd.get.query({ prdId });

  test("an upload is previewed field by field, and a file that cannot be read is refused with its place", async () => {
    const { page, server } = dashboard;
    projectId = (await server.api.project.add.mutate({ source: makeRepository({ "prd.json": prdOf(["A"]) }) })).id;
    await open(`/projects/${projectId}?tab=prds`);
    await button("Import prd.json").click();
    await see(region("Stories as read")).toContainText("Story A");
    await button("Cancel").click();

    await button("Import").click();
    await field("PRD text").fill('{\n  "tasks": [oops]\n}');
    await see(page.getByRole("dialog").getByRole("alert")).toContainText("line 2, column 13");
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "tasks.json", mimeType: "application/json", buffer: Buffer.from(TASKS) });
    await see(page.getByRole("row", { name: /^steps Criteria 2/ })).toBeVisible();
    await see(page.getByRole("row", { name: /^owner Not used/ })).toBeVisible();
    await auditPage(page);
    await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
    await see(rows()).toHaveText([/T-1/, /T-2.*cannot be checked/, /<b>receipt<\/b>.*no criteria/]);
    prdId = new URL(page.url()).pathname.split("/").at(-1);
    await auditPage(page);
  });

  test("stories are added, labelled, moved, marked and deleted", async () => {
    await button("Add a story").click();
    await field("Title").fill("Refund");
    await field("Criteria").fill("The card gets the money back");
    await field("Labels").fill("money");
    await auditPage(dashboard.page);
    await button("Add").click();
    await see(rows().last()).toContainText(/T-4 Refund.*money/);
    await rows().last().dragTo(rows().nth(1));
    await see(rows()).toHaveText([/T-1/, /T-4/, /T-2/, /T-3/]);
    await act("T-4", "Move down");
    await see(rows()).toHaveText([/T-1/, /T-2/, /T-4/, /T-3/]);
    await act("T-1", "Reset");
    await act("T-4", "Mark done");
    await see(rows().nth(2).getByRole("img", { name: "Done" })).toBeVisible();
    await act("T-4", "Delete");
    await button("Delete").click();
    await see(rows()).toHaveCount(3);
    expect((await stored()).stories.map(({ passes }) => passes)).toEqual([false, false, false]);
  });

  test("a change to the field that someone else has just changed is stopped, and can be insisted on", async () => {
    const { page, server } = dashboard;
    await act("T-2", "Edit");
    await field("Title").fill("Pay by wallet");
    const changes = [{ type: "update", id: "T-2", fields: { title: "Pay in cash", notes: "Theirs" } }];
    await server.api.prd.edit.mutate({ prdId, baseVersion: (await stored()).version, changes });
    await see(page.getByText("changed this to: Pay in cash")).toBeVisible();
    await button("Save").click();
    await button("Overwrite their change").click();
    await see(rows().nth(1)).toContainText("Pay by wallet");
    expect((await stored()).stories[1].notes).toBe("Theirs");
    dashboard.excuse(/409/);
  });

  test("a dependency is drawn on the graph, and a cycle is refused before the line is let go", async () => {
    const { page } = dashboard;
    const node = (id) => page.locator(`[data-story="${id}"]`);
    await tab("Graph");
    await button("Make a story wait for T-2").dragTo(node("T-3"));
    await see(button("Stop T-3 waiting for T-2")).toBeEnabled();
    await button("Make a story wait for T-3").hover();
    await page.mouse.down();
    await node("T-1").hover();
    await see(page.getByText("That would be a cycle")).toBeVisible();
    await page.mouse.up();
    await auditPage(page);
    await button("Cancel").click();
    expect((await stored()).stories.map(({ dependsOn }) => dependsOn)).toEqual([[], ["T-1"], ["T-2"]]);
    await button("Stop T-3 waiting for T-2").click();
    await see(button("Stop T-3 waiting for T-2")).toBeHidden();
  });

  test("the text is edited, exported, and restored from the history", async () => {
    const { page } = dashboard;
    await tab("Text");
    await field("PRD text").fill((await stored()).text.replace("Shop", "Store"));
    await button("Save").click();
    await see(dashboard.heading("Store")).toBeVisible();
    await button("More about the PRD").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "Export as Markdown" }).click(),
    ]);
    expect(await readFile(await download.path(), "utf8")).toContain("# PRD: Store");

    await tab("History");
    await page.getByRole("button", { name: /Imported tasks.json/ }).click();
    await see(button("Restore")).toBeVisible();
    await auditPage(page);
    await button("Restore").click();
    await page.getByRole("alertdialog").getByRole("button", { name: "Restore" }).click();
    await see(dashboard.heading("Shop")).toBeVisible();
    expect((await stored()).text).toBe(TASKS);
  });

  test("the template's preview follows the typing, and an unknown variable is not saved", async () => {
    const { page, server } = dashboard;
    await open(`/projects/${projectId}?tab=prompt`);
    await see(field("Prompt")).toHaveValue(/T-2: Pay by card/);
    await auditPage(page);
    await field("Template text").fill("Do {{taskTitel}}");
    await button("Save").click();
    await see(region("Template").getByRole("alert")).toContainText('no variable "taskTitel"');
    await field("Template text").fill("Do {{taskTitle}}");
    await dashboard.choose("Story", "T-3");
    await see(field("Prompt")).toHaveValue(/^Do Send a <b>receipt<\/b>\n/);
    await button("Save").click();
    await see(region("Template")).toContainText("This project’s own template");
    expect((await server.api.template.get.query({ projectId })).text).toBe("Do {{taskTitle}}");
    dashboard.excuse(/400/);
  });

  test("a run's page leads to its stories, whose changes the run takes as it goes", async () => {
    const { page, server } = dashboard;
    const scenario = await startScenario(server, {
      stories: ["A", "B"],
      agent: `[ $RALPH_STORY_ID = A ] && sleep 600; ${WORK}`,
    });
    await open(`/runs/${scenario.run}`);
    await button("More about the run").click();
    await page.getByRole("menuitem", { name: "Edit the stories" }).click();
    await see(button("Add a story")).toBeVisible();
    await see(rows().first().getByRole("img", { name: "Running" })).toBeVisible();
    await act("A", "Delete");
    await button("Delete").click();
    await see(rows().getByRole("img", { name: "Done" })).toBeVisible();
    expect((await scenario.rest()).run.status).toBe("completed");
  });
});
