import { describe, expect, test } from "vitest";
import { parsePrd } from "@/core/prd/parse";

const parse = (text) => parsePrd({ path: "prd.md", text });
const brief = (text) =>
  parse(text).stories.map(({ id, title, passes, dependsOn }) =>
    [id.replace(/^S-\w{6}$/, "*"), title, passes, ...dependsOn].join("|"),
  );

test("a list that was copied with no-break spaces keeps its nesting", () => {
  const { stories } = parse("- [ ] Sign out\n  - [ ] Gone\n".replaceAll(" ", "\u00A0"));
  expect(stories.map(({ acceptanceCriteria }) => acceptanceCriteria)).toEqual([["Gone"]]);
});

describe("story headings", () => {
  const text = `# PRD: Shop

> Branch: \`ralph/shop\`

## Overview

Sells things.

## User Stories

### US-001: List the goods
**Description:** As a buyer, I want a list.

**Acceptance Criteria:**
- [x] Shows names
- [x] Shows prices

### US-002: Get it done
**Description:** As a buyer, I want to pay.

**Acceptance Criteria:**
- [x] Takes a card
- [ ] Status: shows
  a receipt

**Priority:** P1
**Depends on:** US-001

## Open questions

- [ ] Which currency?
`;

  test("give every field, and their boxes are criteria", () => {
    const blank = { notes: "", labels: [], checks: [] };
    expect(parse(text)).toEqual({
      name: "Shop",
      description: "Sells things.",
      branchName: "ralph/shop",
      stories: [
        {
          ...blank,
          id: "US-001",
          title: "List the goods",
          description: "As a buyer, I want a list.",
          acceptanceCriteria: ["Shows names", "Shows prices"],
          priority: 2,
          passes: true,
          dependsOn: [],
        },
        {
          ...blank,
          id: "US-002",
          title: "Get it done",
          description: "As a buyer, I want to pay.",
          acceptanceCriteria: ["Takes a card", "Status: shows a receipt"],
          priority: 1,
          passes: false,
          dependsOn: ["US-001"],
        },
      ],
    });
  });

  test.each([
    ["a byte-order mark and CRLF", (t) => `\uFEFF${t.replaceAll("\n", "\r\n")}`],
    ["front matter", (t) => `---\ntitle: x\n---\n${t}`],
    ["deeper headings", (t) => t.replaceAll("### US", "#### US")],
    ["headings without a space", (t) => t.replaceAll("### US", "###US")],
    ["bold lines for headings", (t) => t.replace(/### (.*)/g, "**$1**")],
    ["dashes after ids", (t) => t.replace(/(US-\d+):/g, "$1 –")],
    ["criteria under a heading", (t) => t.replaceAll("**Acceptance Criteria:**", "#### Acceptance criteria")],
    ["criteria without a label", (t) => t.replaceAll("**Acceptance Criteria:**", "")],
    ["labels without emphasis", (t) => t.replaceAll("**", "")],
    ["colons outside the emphasis", (t) => t.replaceAll(":**", "**:")],
    [
      "labels in Russian",
      (t) => t.replaceAll("Acceptance Criteria", "Критерии приёмки").replace("Depends on", "Зависит от"),
    ],
    ["other bullets", (t) => t.replaceAll("- [x]", "* [X]").replaceAll("- [ ]", "* []")],
    ["indented bullets", (t) => t.replace(/^(- \[| {2}a r)/gm, "    $1")],
    ["two fields on a line", (t) => t.replace("P1\n", "P1 | ")],
    ["a rule right below a field", (t) => t.replace("on:** US-001\n", "on:** US-001\n---\n")],
    ["dependencies as a list", (t) => t.replace("on:** US-001", "on:**\n- us-001 (the list)")],
    ["stories in code and comments", (t) => `${t}\n\`\`\`\n### US-003: No\n\`\`\`\n<!--\n### US-004: No\n-->\n`],
  ])("are the same with %s", (_, change) => {
    expect(parse(change(text))).toEqual(parse(text));
  });

  test("take their state from a status, the heading or an overview", () => {
    const overview = "| ID | Title | Status |\n|--|--|--|\n| US-4 | d | Done |\n";
    const stories =
      "## US-1: a\nStatus: done\n## US-2: b ✅\n## [x] US-3: c\n## US-4: d\n## US-5: e\n**Status:** open\n- [x] f\n";
    expect(brief(overview + stories)).toEqual([
      "US-1|a|true",
      "US-2|b|true",
      "US-3|c|true",
      "US-4|d|true",
      "US-5|e|false",
    ]);
  });

  test("may have other ids, or none", () => {
    expect(brief("# Plan\n## Phase 1\n### Task 1: a\n- [ ] x\n### Task 2: b\nDepends on: Task 1\n")).toEqual([
      "Task-1|a|false",
      "Task-2|b|false|Task-1",
    ]);
    expect(brief("# Plan\n## User stories\n### Log in\n### Log out\n## Goals\n### Speed\n")).toEqual([
      "*|Log in|false",
      "*|Log out|false",
    ]);
  });
});

describe("checklists", () => {
  const text = `# Plan

## Low priority
- [ ] S3 uploads that go
  on over two lines
  - [x] Small files
  - [ ] Large files

## High priority
1. [x] T-1: Log in
2. [~] T-2: Log out (depends on T-1)

<details>
- [x] Old work
</details>

\`\`\`
- [ ] An example
\`\`\`

## Definition of done
- [ ] Reviewed
`;

  test("have a story for each outermost box that is a task", () => {
    expect(brief(text)).toEqual([
      "*|S3 uploads that go on over two lines|false",
      "T-1|Log in|true",
      "T-2|Log out|false|T-1",
      "*|Old work|true",
    ]);
  });

  test("take criteria from nested boxes, and priority and labels from headings", () => {
    expect(parse(text).stories[0]).toMatchObject({
      acceptanceCriteria: ["Small files", "Large files"],
      priority: 3,
      labels: ["Low priority"],
    });
  });
});

test("task tables are read, and other tables are not", () => {
  const text = `| Metric | Status |\n|--|--|\n| Speed | fine |

| # | Task ID | Title | Status | Dependencies |
|---|---|---|---|---|
| 1 | APP-001 | Pipes \\| filters | 🟢 DONE | — |
| 2 | **APP-002** | Export | 🔴 TODO | 001 |
`;
  expect(brief(text)).toEqual(["APP-001|Pipes | filters|true", "APP-002|Export|false|APP-001"]);
});

test.each([
  ["# Notes\n\nJust prose.\n", "no stories"],
  ["- [ ] a\n```\n- [ ] b\n", "prd.md, line 2, column 1: This code block is never closed"],
  ["- [ ] a\n\n<!--\n- [ ] b\n", "This comment is never closed"],
  ["## US-1: a\n**Depends on:** US-9\n", 'line 2, column 17: US-1 depends on "US-9"'],
  ["- [ ] a\n\x1b[32m- [ ] b\n", "colour code"],
  ["## US-1: a\n## US-1: b\n", "Duplicate id"],
  ["## US-1: a\n**Checks:**\n- The page loads\n", "A check is a command in backticks"],
  ["- [ ] a\n\n| ID | Task | Status |\n|-|-|-|\n| T1 | b | open |\n", "Both this table and a checklist"],
])("refuses %j", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
