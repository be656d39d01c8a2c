import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { githubApiUrl, guessForge } from "@/core/forge/address";
import { renderCommitMessage } from "@/core/forge/commit-message";
import { withOwnPart } from "@/core/forge/description";
import { countCiAnswers, readCommand, reviewFeedback } from "@/core/forge/feedback";
import { defuse, inertMarkdown } from "@/core/forge/inert-text";
import { pollDelay } from "@/core/forge/polling";
import { settingsLayerSchema } from "@/core/settings";

const PIECES = [
  ...["@", "all", "team/devs", "#", "!", "12", "GH-", "Closes ", "fixes: ", "resolved issue ", "ABC-1", "team/shop"],
  ...[
    "https://example.com/team/shop/issues/1",
    "www.example.com",
    "&#64;",
    "&commat;",
    "\\",
    "`",
    "*",
    "|",
    "\n",
    "\r",
    " ",
  ],
  ...["/merge", "<img src=x>", "![x](y)", "<!-- /ralph-fleet -->"],
];
const hostileText = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(""));
const LIVE = /@\w|[#!]\d|\bGH-\d|https?:\/\/|\b(closes|fixes|resolved):? (issue )?ABC-1/i;

test("an agent's text reads the same, but mentions, links and closes nothing", () => {
  const markdown = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(hostileText, (text) => {
      expect(defuse(text)).not.toMatch(LIVE);
      expect(defuse(text).replaceAll("\u2060", "")).toBe(text);
      const [{ children }] = markdown.parseInline(`x ${inertMarkdown(text)}`, {});
      expect(children.filter(({ type }) => type !== "text")).toEqual([]);
      expect(children.map(({ content }) => content).join("")).not.toMatch(LIVE);
      expect(inertMarkdown(text)).not.toMatch(/[\r\n]|(?<!\\)[|<]/);
    }),
    { seed: 11, numRuns: 2_000 },
  );
  expect(defuse("Fix the cart, for 2 + 2")).toBe("Fix the cart, for 2 + 2");
});

test("only our part of a pull request's text is replaced", () => {
  const first = withOwnPart("Theirs", "one");
  expect(withOwnPart(first.replaceAll("\n", "\r\n"), "one")).toBeNull();
  expect(withOwnPart(`${first}\nAfter`, "two")).toBe(`${first.replace("one", "two")}\nAfter`);
  const halved = withOwnPart("<!-- ralph-fleet -->\nTheirs", "one");
  expect(withOwnPart(halved, "two")).toContain("Theirs");
});

test.each([
  ["git@github.com:team/shop.git", "github", "https://github.com", "team/shop"],
  ["ssh://git@gitlab.example.com:2222/a/b/c.git", "gitlab", "https://gitlab.example.com", "a/b/c"],
  ["https://me:secret@Codeberg.org/team/shop/", "gitea", "https://codeberg.org", "team/shop"],
  ["http://git.example.com:3000/team/shop", null, "http://git.example.com:3000", "team/shop"],
])("the forge of %s is guessed", (source, kind, url, repository) => {
  expect(guessForge(source)).toEqual({ kind, url, repository });
});

test("GitHub's API is found for each of its editions", () => {
  expect(["https://github.com", "https://shop.ghe.com", "https://git.example.com"].map(githubApiUrl)).toEqual([
    "https://api.github.com",
    "https://api.shop.ghe.com",
    "https://git.example.com/api/v3",
  ]);
});

test("a commit's message and author cannot be forged", () => {
  const values = { taskId: "A", taskTitle: "x\n\nRalph-Story: B {{branch}}", step: "", runName: "", branch: "b" };
  expect(renderCommitMessage("{{taskId}}\r\n{{taskTitle}}", values)).toBe("A\n\nx Ralph-Story: B {{branch}}");
  const refusal = (layer) => settingsLayerSchema.safeParse(layer).error?.issues[0].message;
  expect(refusal({ commitMessage: "{{title}}" })).toContain("{{taskTitle}}");
  expect(refusal({ commitAuthor: "A <a@b>\ncommitter B <b@c>" })).toContain("Name <address");
});

test("every comment is in exactly one story, however long they are", () => {
  const comments = [100, 5_000, 5_000, 90_000, 1].map((length, id) => ({
    key: `line:${id}`,
    author: { id, login: "writer" },
    text: `<!-- unseen -->${"é".repeat(length)}`,
  }));
  const stories = reviewFeedback(comments);
  expect(stories.flatMap(({ answers }) => answers)).toEqual(comments.map(({ key }) => key));
  for (const { description } of stories) expect(Buffer.byteLength(description)).toBeLessThan(7_200);
  expect(stories[0].description).not.toContain("unseen");
  expect(["/ralph: do it", "> /ralph do it", "/ralphy x", "/ralph "].map(readCommand)).toEqual([
    "do it",
    null,
    null,
    null,
  ]);
  expect(countCiAnswers(["ci:a:test:unit", "ci:b:test:unit", "ci:b:unit", "line:1"], "test:unit")).toBe(2);
});

test("what the forge's page hides reaches no agent, even if it is long or never closed", () => {
  const told = (text) => reviewFeedback([{ key: "a", author: { id: 1, login: "w" }, text }])[0].description;
  expect(told(`Seen <!-- unseen ${"x".repeat(20_000)} --> too`)).toMatch(/> Seen +too$/);
  expect(told("Seen\n<!-- unseen\n\nunseen")).toMatch(/> Seen$/);
  expect(told("Escape `<!--` here")).toMatch(/> Escape `<!--` here$/);
});

test("a pull request that lies still, or has webhooks, is polled less", () => {
  const now = 1e9;
  const delay = (fields) =>
    pollDelay({ pollMs: 60_000, restingSince: null, lastWebhookAt: null, ...fields }, now) / 60_000;
  const cases = [
    {},
    { restingSince: now - 3_600_000 },
    { restingSince: 0 },
    { lastWebhookAt: now },
    { lastWebhookAt: 0 },
  ];
  expect(cases.map(delay)).toEqual([1, 3, 15, 15, 1]);
});
