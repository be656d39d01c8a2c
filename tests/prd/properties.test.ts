import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "@/core/errors";
import { exportJson, exportMarkdown } from "@/core/prd/export";
import { parsePrd } from "@/core/prd/parse";
import { setPasses } from "@/core/prd/write-back";

const OPTIONS = { seed: 9, numRuns: 300 };

/** Words, and all that means something in JSON or Markdown. */
const TOKENS = [
  ...[
    "word",
    "Жук",
    "登录",
    "😀",
    "✅",
    "(done)",
    "US-7",
    "none",
    " ",
    " ",
    "\n",
    "\n\n",
    "    ",
    ",",
    ":",
    '"',
    "\\",
    "|",
    "`",
    "```",
    "#",
    "### ",
  ],
  ...[
    "- ",
    "- [x] ",
    "> ",
    "---",
    "<!--",
    "-->",
    "**",
    "**Status:** done",
    "Priority: 9",
    "Acceptance Criteria:",
    "{",
    "}",
    "[",
    "]",
  ],
];
const soup = fc.array(fc.constantFrom(...TOKENS), { maxLength: 8 }).map((tokens) => tokens.join(""));
const prose = soup.map((text) => text.trim());
const line = soup.map((text) => text.replace(/\s+/g, " ").trim()).filter(Boolean);
const id = fc.oneof(
  fc.nat(99).map((n) => `US-${n}`),
  fc.constantFrom("001", "1.10", "log-in", "a, b", "Задача 1", "x`y"),
);
const check = fc.oneof(
  fc.record({ command: line }),
  fc.record({ command: line, advisory: fc.boolean() }, { noNullPrototype: true }),
);
const story = fc.record({
  id,
  title: line,
  description: prose,
  acceptanceCriteria: fc.array(line, { maxLength: 3 }),
  priority: fc.integer({ min: -2, max: 50 }),
  passes: fc.boolean(),
  dependsOn: fc.uniqueArray(fc.nat(5), { maxLength: 2 }),
  notes: prose,
  labels: fc.uniqueArray(line, { maxLength: 2 }),
  checks: fc.array(check, { maxLength: 2 }),
});
const prd = fc.record({
  name: line,
  description: prose,
  branchName: fc.constantFrom(null, "ralph/a_b"),
  stories: fc
    .uniqueArray(story, { minLength: 1, maxLength: 6, selector: (each) => each.id })
    .map((all) =>
      all.map((each, index) => ({ ...each, dependsOn: each.dependsOn.filter((n) => n < index).map((n) => all[n].id) })),
    ),
});
const FORMATS = [
  ["prd.json", exportJson],
  ["prd.md", exportMarkdown],
] as const;

test.each(FORMATS)("%s reads back as it was exported", (path, write) => {
  fc.assert(
    fc.property(prd, (value) => void expect(parsePrd({ path, text: write(value) })).toEqual(value)),
    OPTIONS,
  );
});

test.each(FORMATS)("any series of write-backs to %s changes states and nothing else", (path, write) => {
  const changes = fc.array(fc.tuple(fc.nat(5), fc.boolean()), { maxLength: 8 });
  const withoutStates = (text) => text.replace(/true|false|done|pending/g, "");
  fc.assert(
    fc.property(prd, changes, fc.boolean(), (value, steps, isWindows) => {
      const original = isWindows ? `\uFEFF${write(value).replaceAll("\n", "\r\n")}` : write(value);
      const stories = value.stories.map((each) => ({ ...each }));
      let text = original;
      for (const [index, passes] of steps) {
        const target = stories[index % stories.length];
        target.passes = passes;
        text = setPasses({ path, text }, [target.id], passes);
      }
      expect(parsePrd({ path, text })).toEqual({ ...value, stories });
      expect(withoutStates(text)).toBe(withoutStates(original));
    }),
    OPTIONS,
  );
});

test.each(FORMATS)("a damaged %s is refused with its place, or can be read and marked done", (path, write) => {
  fc.assert(
    fc.property(prd, fc.nat(), fc.nat(20), soup, (value, position, length, insert) => {
      const characters = [...write(value).replaceAll("**Status:**", position % 2 ? "**Status:**" : "")];
      characters.splice(position % characters.length, length, insert);
      const file = { path, text: characters.join("") };
      let ids: string[];
      try {
        ids = parsePrd(file).stories.map((each) => each.id);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
        expect(error.message).toMatch(/, line \d+, column \d+: /);
        return;
      }
      const marked = parsePrd({ path, text: setPasses(file, ids, true) });
      expect(marked.stories.map((each) => [each.id, each.passes])).toEqual(ids.map((each) => [each, true]));
    }),
    OPTIONS,
  );
});
