import { networkInterfaces } from "node:os";
import { LLMock } from "@copilotkit/aimock";
import { expect as baseExpect } from "@playwright/test";
import { COMPLETION_MARKER } from "@/core/claim";
import { git, makeRepository, openBrowser, startServer } from "../support";
import { DUMMY_KEY } from "./three-stories";

const expect = baseExpect.configure({ timeout: 60_000 });

// Claude Code calls home unless it cannot.
expect(Object.keys(networkInterfaces())).toEqual(["lo"]);

const bash = (command) => ({ toolCalls: [{ name: "Bash", arguments: JSON.stringify({ command }) }] });
const storyOf = (word, index) =>
  `### US-00${index + 1}: Write the word ${word}\n\n**Acceptance Criteria:**\n- [ ] ${word}.word holds it\n`;
const draftOf = (words) => `<draft>\n# PRD: Words\n\n## User Stories\n\n${words.map(storyOf).join("\n")}</draft>`;

/** Knows only what its prompt and its tools tell it: the first word is in the file that the person points at. */
function play({ messages }) {
  const prompt = JSON.stringify(messages.filter(({ role }) => role === "user"));
  const result = messages.find(({ role }) => role === "tool");
  const building = /# The story: US-\d+: Write the word (\w+)/.exec(prompt)?.[1];
  if (building) return result ? { content: COMPLETION_MARKER } : bash(`echo ${building} > ${building}.word`);
  if (!result) return bash(`cat ${/you should read: ([\w/.]+)/.exec(prompt)?.[1]}; touch probe`);
  const seen = JSON.stringify(result.content);
  const first = /first word: (\w+)/.exec(seen)?.[1];
  const second = /> Add (\w+)/.exec(prompt)?.[1];
  if (second) return { content: `It is ready.\n${draftOf([first, second])}` };
  const question = "<question>Which word next?<option>Add pear</option><option>Add plum</option></question>";
  return { content: `Read-only: ${/Read-only file system/i.test(seen)}.\n${draftOf([first])}\n${question}` };
}

const model = new LLMock({ host: "127.0.0.1", port: 0 });
model.on({ predicate: () => true }, play);
await model.start();
const server = await startServer({ slots: 1 });
const { page, errors, close } = await openBrowser(server);
try {
  const { api } = server;
  const { id: projectId } = await api.project.add.mutate({
    source: makeRepository({ "docs/wishes.md": "first word: apple\n" }),
  });
  const check = 'for file in *.word; do [ ! -f "$file" ] || [ "$(cat "$file").word" = "$file" ] || exit 1; done';
  const set = { agent: "claude", model: "claude-sonnet-4-5", checks: [{ command: check }] };
  await api.settings.changeProject.mutate({ projectId, set });
  await api.variable.set.mutate({ projectId, name: "ANTHROPIC_API_KEY", value: DUMMY_KEY, isSecret: true });
  await api.variable.set.mutate({ projectId, name: "ANTHROPIC_BASE_URL", value: model.url, isSecret: false });

  await page.goto(`/projects/${projectId}/write`);
  await page.getByLabel("What do you want to build?").pressSequentially("Write the words in @wish");
  await expect(page.getByRole("option", { name: "docs/wishes.md" })).toBeVisible();
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Start the chat" }).click();

  const [chat, draft] = ["Chat", "Draft"].map((name) => page.getByRole("region", { name, exact: true }));
  await expect(draft).toContainText("Write the word apple");
  await page.reload();
  await expect(chat).toContainText(/Read-only: true.*Which word next\?/s);
  await page.getByRole("button", { name: "Add plum" }).click();
  await expect(draft).toContainText("Write the word plum");
  await page.getByRole("button", { name: "Accept" }).click();

  await page.getByRole("link", { name: "Run", exact: true }).click();
  await page.getByRole("button", { name: "Start run" }).click();
  await expect(page.getByText("Completed", { exact: true }).first()).toBeVisible();
  const { stories } = await api.run.get.query({ run: "words" });
  expect(stories.map(({ proof }) => proof)).toEqual(["verified", "verified"]);
  const files = git(`${server.home}/hubs/${projectId}.git`, "ls-tree", "-r", "--name-only", "ralph/words").split("\n");
  expect(files).toEqual(expect.arrayContaining(["apple.word", "plum.word", "tasks/prd-words.md"]));
  expect(errors).toEqual([]);
} finally {
  await close();
  await server.stop();
  await model.stop();
}
