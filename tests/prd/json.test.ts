import { describe, expect, test } from "vitest";
import { parsePrd } from "@/core/prd/parse";

const parse = (value, path = "prd.json") =>
  parsePrd({ path, text: typeof value === "string" ? value : JSON.stringify(value, null, 2) });
const brief = (value, path?) =>
  parse(value, path).stories.map(({ id, passes, dependsOn }) => [id, passes, ...dependsOn].join(" "));
const story = (id, more = {}) => ({ id, title: `Title ${id}`, passes: false, ...more });
const [a, b] = [story("A", { passes: true }), story("B", { dependsOn: ["A"] })];

describe("the common form", () => {
  const common = {
    project: "Shop",
    description: "Sells things",
    branchName: "ralph/shop",
    userStories: [
      {
        ...story("US-001"),
        description: "Two\nlines",
        acceptanceCriteria: ["Lists", "Sorts"],
        priority: 2,
        notes: "Later",
        labels: ["ui"],
        checks: ["npm test", { command: "npm run e2e", advisory: true }],
      },
    ],
  };

  test("gives every field", () => {
    const [first] = common.userStories;
    expect(parse(common)).toEqual({
      name: "Shop",
      description: "Sells things",
      branchName: "ralph/shop",
      stories: [{ ...first, dependsOn: [], checks: [{ command: "npm test" }, first.checks[1]] }],
    });
  });

  test.each([
    ["a byte-order mark", (text) => `\uFEFF${text}`],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["comments", (text) => `// The plan\n${text.replace("{", "{ /* draft */")}`],
    ["trailing commas", (text) => text.replace(/\n(\s*[\]}])/g, ",\n$1")],
    [
      "keys in another case",
      (text) => text.replace(/"(userStories|acceptanceCriteria|id|passes)":/g, (key) => key.toUpperCase()),
    ],
    [
      "snake_case keys",
      (text) => text.replace("acceptanceCriteria", "acceptance_criteria").replace("branchName", "branch_name"),
    ],
  ])("is the same with %s", (_, change) => {
    expect(parse(change(JSON.stringify(common, null, 2)))).toEqual(parse(common));
  });

  test("takes a missing name from the file", () => {
    expect(parse([a], "tasks/login.json").name).toBe("login");
  });
});

test.each([
  ["a bare list", [a, b]],
  ["tasks", { tasks: [a, b] }],
  ["a wrapper", { prd: { stories: [a, b] } }],
  ["a Taskmaster tag", { master: { tasks: [a, { ...b, subtasks: [{ id: 1, title: "Part", dependencies: [9] }] }] } }],
  [
    "phases",
    {
      phases: [
        { name: "One", tasks: [a] },
        { name: "Two", status: "open", tasks: [b] },
      ],
    },
  ],
  ["milestones of epics", { milestones: [{ id: "M", epics: [{ id: "E", stories: [a, b] }] }] }],
  ["a map by id", { stories: { A: { title: "x", passes: true }, B: { title: "y", dependsOn: "A" } } }],
  ["a list with a name of its own", { project: "x", specs: [{ file: "a.md", description: "Spec" }], plan: [a, b] }],
  ["stories beside phases that hold none", { phases: [{ id: 1, name: "One", status: "open" }], tasks: [a, b] }],
  ["stories beside untracked requirements", { requirements: [{ id: "FR-1", description: "Fast" }], items: [a, b] }],
  ["stories whose tasks are steps", { stories: [a, { ...b, tasks: [{ id: "B.1", title: "Step", done: true }] }] }],
])("finds the stories in %s", (_, document) => {
  expect(brief(document)).toEqual(["A true", "B false A"]);
});

test.each([
  [{ status: "Completed" }, true],
  [{ status: "✅ DONE (March)" }, true],
  [{ completed: "yes" }, true],
  [{ passes: 1 }, true],
  [{ passes: true, status: "active" }, true],
  [{ passes: false, status: "done" }, false],
  [{ status: "not-started" }, false],
  [{ status: "not done" }, false],
  [{ passes: null }, false],
  [{}, false],
])("reads %j as done: %s", (fields, passes) => {
  expect(parse([{ title: "x", ...fields }]).stories[0].passes).toBe(passes);
});

test("reads priorities as numbers, with missing ones last", () => {
  const priorities = (values) =>
    parse(values.map((priority, id) => story(id, { priority }))).stories.map((s) => s.priority);
  expect(priorities(["P0", "High", "should", 7, "9", undefined])).toEqual([0, 1, 2, 7, 9, 10]);
  expect(priorities([1.5, 1, 1e12])).toEqual([2, 1, 3]);
});

test("keeps phases in order when their priorities start again", () => {
  const phases = [
    { name: "One", tasks: [story("A", { priority: "low" })] },
    { name: "Two", tasks: [story("B", { priority: "high" })] },
  ];
  expect(parse({ phases }).stories).toMatchObject([
    { priority: 1, labels: ["One"] },
    { priority: 2, labels: ["Two"] },
  ]);
});

test("keeps ids as they were typed, and finds dependencies however they are named", () => {
  const text = `[{"id": 1.10, "title": "a"}, {"id": "T-007", "title": "b", "depends_on": "1.10", "blocks": ["c"]},
    {"id": "c", "title": "c"}, {"id": "d", "title": "d", "blockedBy": [7, "C"], "prerequisites": ["A running database"]}]`;
  expect(brief(text)).toEqual(["1.10 false", "T-007 false 1.10", "c false T-007", "d false T-007 c"]);
});

test("makes up ids that stay when other stories are added", () => {
  const [first, second] = [{ description: "Log in", steps: ["Open"] }, { description: "Log out" }];
  const [before] = parse([first]).stories;
  expect(before).toMatchObject({ title: "Log in", acceptanceCriteria: ["Open"] });
  const after = parse([second, first, first]).stories.map(({ id }) => id);
  expect(after.slice(1)).toEqual([before.id, `${before.id}-2`]);
});

test("reads Beads issues without epics, deleted ones and links that do not block", () => {
  const link = (id, type) => ({ depends_on_id: id, type });
  const issues = [
    { id: "b-1", title: "Epic", issue_type: "epic", status: "open" },
    { id: "b-2", title: "Done", issue_type: "task", status: "closed", dependencies: [link("b-1", "parent-child")] },
    { id: "b-3", title: "Gone", issue_type: "task", status: "tombstone" },
    {
      id: "b-4",
      title: "Next",
      issue_type: "bug",
      status: "open",
      dependencies: [link("b-2", "blocks"), link("b-3", "blocks"), link("b-9", "related")],
    },
  ];
  const text = `\uFEFF${issues.map((issue) => JSON.stringify(issue)).join("\r\n")}\r\n`;
  expect(brief(text, "issues.jsonl")).toEqual(["b-2 true", "b-4 false b-2"]);
  expect(brief(issues, "issues.jsonl")).toEqual(brief(text, "issues.jsonl"));
});

test.each([
  [
    '{\n  "userStories": [\n    {"id": "A" "title": "x"}]}',
    "prd.json, line 3, column 16: Not valid JSON: comma expected",
  ],
  ["", "no stories"],
  ["[]", "no stories"],
  [{ userStories: [], requirements: [{ id: "FR-1", description: "Fast" }] }, "no stories"],
  [[a, a], 'line 7, column 3: Duplicate id "A": the story on line 2'],
  [[story("A", { dependsOn: ["Z"] })], 'line 7, column 7: A depends on "Z", but no story has that id'],
  [[story("A", { dependsOn: ["B"] }), b], "cycle: A -> B -> A"],
  [[story("A", { dependsOn: ["A"] })], "cycle: A -> A"],
  ['[{"id": "A", "title": "x", "id": "B", "title": "y"}]', 'has "id" twice'],
  [[story("A", { passes: "maybe" })], 'whether "maybe" means done'],
  [[{ title: "x", status: "cancelled" }], "neither open nor done"],
  [[story("A", { priority: "soonish" })], 'The priority "soonish"'],
  [[{ id: "A" }], 'with a "title"'],
  [[story("A\nB")], "not one line"],
  [{ stories: [a], tasks: [b] }, 'Both "stories" and "tasks"'],
  [{ master: { tasks: [a] }, other: { tasks: [a] } }, 'Both "master" and "other"'],
  [[story("A", { checks: [{ command: "x", folder: ".." }] })], "A check of A is not valid: folder"],
  [[story("A", { notes: "a\0b" })], "\\u0000"],
  ['[{"title": "\\ud800"}]', "surrogate"],
  ["[\0]", "not text"],
])("refuses %j", (document, message) => {
  expect(() => parse(document)).toThrow(message);
});

describe("limits", () => {
  const chain = (length) =>
    Array.from({ length }, (_, index) =>
      story(`S${index}`, { dependsOn: index + 1 < length ? [`S${index + 1}`] : [] }),
    );

  test("a chain of 10,000 stories is read, and one more is refused", () => {
    expect(parse(chain(10_000)).stories).toHaveLength(10_000);
    expect(() => parse(chain(10_001))).toThrow("more than 10,000 stories");
  });

  test("size is counted in bytes", () => {
    expect(() => parse([story("A", { notes: "é".repeat(5_300_000) })])).toThrow("larger than 10 MB");
  });

  test("deep nesting is refused, not a crash", () => {
    expect(() => parse("[".repeat(100_000))).toThrow("64 levels");
    expect(() => parse(`${"> ".repeat(100_000)}x`, "a.md")).toThrow("64 levels");
  });
});
