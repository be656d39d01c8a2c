import { beforeAll, describe, expect, test } from "vitest";
import { ASKER, makeWritersRepository, WRITER } from "../conversation/agents";
import { prdOf, startScenario, watchRun } from "../engine/scenario";
import { auditPage, VIEWPORTS } from "./audit-page";
import { canBrowse, see, shareDashboard } from "./dashboard";

const [DESKTOP, PHONE] = VIEWPORTS;

describe.skipIf(!canBrowse)("conversations", () => {
  const app = shareDashboard({ viewport: PHONE, hasTouch: true, isMobile: true });
  const { button, open, region } = app;
  let projectId = "";
  beforeAll(async () => {
    const { api } = app.server;
    projectId = (await api.project.add.mutate({ source: makeWritersRepository() })).id;
    await api.settings.changeProject.mutate({ projectId, set: { agentCommand: WRITER } });
  });

  test("a question appears on Home, and the answer from a phone is in the next prompt", async () => {
    const { page, server } = app;
    await open("/");
    const scenario = await startScenario(server, { stories: ["A", "B"], agent: ASKER, files: { "docs/db.md": "" } });
    await see(region("Needs you")).toContainText("Which database? <b>Choose</b>");
    await see(button("SQLite")).toBeEnabled();
    await page.getByLabel("Your answer").pressSequentially("Neither, see @db");
    await see(page.getByRole("option")).toHaveText(["docs/db.md"]);
    await auditPage(page);
    await page.getByRole("option").tap();
    await page.reload();
    await see(page.getByLabel("Your answer")).toHaveValue("Neither, see @docs/db.md ");
    await button("Send").tap();
    await see(region("Needs you")).toBeHidden();

    await scenario.rest();
    expect(scenario.file("answer.txt")).toMatch(/^The person:\n> Neither, see @docs\/db.md\n.*read: docs\/db.md$/);
    await open(`/runs/${scenario.run}/stories/A`);
    await see(region("Conversation")).toContainText(/There are two ways.*Neither, see/s);
    await auditPage(page);
  });

  test("an interactive step is a chat, which ends when its agent says so", async () => {
    const { page, server } = app;
    const agentCommand = `if grep -q '^> Go on' "$RALPH_PROMPT_PATH"; then $RALPH_BIN emit loop-stop:ok
      else echo x >> turns.txt; echo "This is turn $(wc -l < turns.txt)."; fi`;
    const workflow = { name: "pdd", request: "A shop" };
    const { run } = await server.api.run.start.mutate({ projectId, workflow, settings: { agentCommand } });
    const watched = watchRun(server, run);
    await watched.rest();
    await open(`/runs/${run.id}`);
    await see(page.getByRole("link", { name: "Open the chat" })).toBeVisible();
    await page.getByRole("link", { name: "Open the chat" }).tap();
    for (const [turn, answer] of ["For books", "Go on"].entries()) {
      await see(region("Conversation")).toContainText(`This is turn ${turn + 1}.`);
      await page.getByLabel("Your answer").fill(answer);
      await button("Send").tap();
    }
    await see(page.getByLabel("Your answer")).toBeHidden();
    expect((await watched.rest()).run.status).toBe("completed");
    expect(watched.hub("show", `${run.branch}:turns.txt`)).toBe("x\nx");
  });

  test("on a phone a chat is left, found again and accepted", async () => {
    const { page } = app;
    await open(`/projects/${projectId}?tab=prds`);
    await page.getByRole("link", { name: "Write a PRD" }).tap();
    await page.getByLabel("What do you want to build?").fill("Greet people");
    await auditPage(page);
    await button("Start the chat").tap();
    await see(button("Yes, again")).toBeEnabled();
    await auditPage(page);

    await open(`/projects/${projectId}?tab=prds`);
    await see(region("Chats")).toContainText("Greet people");
    await region("Chats").getByRole("link", { name: "Greet people" }).tap();
    await button("Yes, again").tap();
    await page.getByRole("radio", { name: "Draft: 2 stories" }).tap();
    await see(region("Draft")).toContainText("After US-001");
    await auditPage(page);
    await button("Accept").tap();
    await see(page.getByRole("list", { name: "Stories" })).toContainText("Say goodbye");
  });

  test("dependencies are proposed with their graph and saving, and a story is split", async () => {
    const { page, server } = app;
    await page.setViewportSize(DESKTOP);
    await page.emulateMedia({ colorScheme: "dark" });
    const { prdId } = await server.api.prd.import.mutate({ projectId, path: "prd.json", text: prdOf([..."ABCD"]) });
    await open(`/prds/${prdId}`);
    await see(button("Find what can run in parallel")).toBeVisible();
    await button("Find what can run in parallel").click();
    await see(region("Draft")).toContainText("The dependencies form a cycle");
    await see(button("Accept")).toBeDisabled();
    await button("Tell the agent").click();
    await see(region("Draft")).toContainText(/About 50% less time.*2 rounds in place of 4/s);
    await see(region("Dependency graph").getByRole("button")).toHaveCount(4);
    await auditPage(page);
    await button("Accept").click();

    const stories = page.getByRole("list", { name: "Stories" });
    await see(stories).toContainText("after A");
    await button("Actions for A").click();
    await page.getByRole("menuitem", { name: "Split this story" }).click();
    await see(region("Draft")).toContainText("2 stories in place of one");
    await auditPage(page);
    await button("Accept").click();
    await see(stories).toContainText(/First half.*Second half.*after Ab/s);
  });
});
