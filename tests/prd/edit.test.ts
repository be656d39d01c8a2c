import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inWorkOrder } from "@/core/prd/compare";
import { applyChanges } from "@/core/prd/edit/apply";
import { storyChangesSchema } from "@/core/prd/edit/changes";
import { findConflicts } from "@/core/prd/edit/conflicts";
import { addStory } from "@/core/prd/edit/first-story";
import { parsePrd } from "@/core/prd/parse";

const edit = (path, text, ...changes) => applyChanges({ path, text }, storyChangesSchema.parse(changes));
const update = (id, fields) => ({ type: "update", id, fields });

const COMMON = `{
    // Keep me.
    "project": "Shop",
    "userStories": [
        {
            "id": "US-001",
            "title": "Cart",
            "acceptanceCriteria": [
                "Adds an item"
            ],
            "priority": 1,
            "passes": true,
            "owner": "web"
        },
        {
            "id": "US-002",
            "title": "Pay",
            "acceptanceCriteria": [
                "Takes a card"
            ],
            "priority": 2,
            "passes": false,
            "dependsOn": ["US-001"]
        }
    ]
}
`;
const TASKMASTER = JSON.stringify(
  {
    master: {
      tasks: [1, 2].map((id) => ({
        ...{ id, title: `Task ${id}`, description: "Short", details: "Long", testStrategy: "Run it" },
        ...{ priority: id === 1 ? "high" : "low", dependencies: id === 2 ? [1] : [], status: "pending" },
      })),
    },
  },
  null,
  "\t",
);
const BEADS = `{"id":"bd-1","title":"Cart","status":"closed","priority":1,"issue_type":"task"}
{"id":"bd-2","title":"Pay","status":"open","priority":1,"issue_type":"bug","dependencies":[{"depends_on_id":"bd-1","type":"related"}]}
`;
const HEADINGS = `# PRD: Shop

Keep me.

## User Stories

### US-001: Cart

A cart for each visitor.

**Acceptance Criteria:**
* [x] Adds an item
* [ ] Removes an item

**Priority:** 1 | **Status:** Open

---

### US-002: Pay

- [ ] Takes a card

**Depends on:** US-001

## Non-goals

Keep me too.
`;
const CHECKLIST = `# Plan

Keep me.

- [x] Set up the cart
- [ ] Take payments from cards
  and from wallets
  - [ ] Refuses an expired card

Keep me too.
`;
const TABLE = `Keep me.

| ID  | Task | Status | Depends on |
| --- | ---- | ------ | ---------- |
| T-1 | Cart | ✅     |            |
| T-2 | Pay  | ⬜     | T-1        |
`;
const FILES = {
  "prd.json": COMMON,
  "crlf.json": `\uFEFF${COMMON.replaceAll("\n", "\r\n")}`,
  "map.json": '{"stories":{"a":{"title":"Cart","done":true,"blocks":["b"]},"b":{"title":"Pay","done":false,},},}',
  "bare.json": '[{ "description": "Cart", "steps": ["Adds"], "category": "web", "passes": false }]',
  "tasks.json": TASKMASTER,
  "issues.jsonl": BEADS,
  "prd.md": HEADINGS,
  "crlf.md": `\uFEFF${HEADINGS.replaceAll("\n", "\r\n")}`,
  "plan.md": CHECKLIST,
};

describe("a change leaves the rest of the file alone", () => {
  test("a title is one value", () => {
    expect(edit("prd.json", COMMON, update("US-002", { title: "Check out" })).text).toBe(
      COMMON.replace("Pay", "Check out"),
    );
    expect(edit("prd.md", HEADINGS, update("US-002", { title: "Check out" })).text).toBe(
      HEADINGS.replace("Pay", "Check out"),
    );
  });

  test("a new story is spelled and laid out like its neighbours", () => {
    const add = { type: "add", story: { title: "Ship", acceptanceCriteria: ["Prints a label"] } };
    const story = `,
        {
            "id": "US-003",
            "title": "Ship",
            "acceptanceCriteria": [
                "Prints a label"
            ],
            "priority": 3,
            "passes": false,
            "dependsOn": []
        }`;
    expect(edit("prd.json", COMMON, add).text).toBe(COMMON.replace("\n    ]\n}", `${story}\n    ]\n}`));
    expect(
      JSON.parse(
        edit("tasks.json", TASKMASTER, { type: "add", story: { title: "Ship", priority: 1, dependsOn: ["2"] } }).text,
      ).master.tasks[2],
    ).toEqual({
      ...{ id: 3, title: "Ship", description: "", priority: "high", dependencies: [2], status: "pending" },
    });
    expect(edit("plan.md", CHECKLIST, { type: "add", story: { title: "Ship" } }).text).toBe(
      CHECKLIST.replace("expired card\n", "expired card\n- [ ] Ship\n"),
    );
    expect(edit("plan.md", TABLE, { type: "add", story: { title: "A | B", dependsOn: ["T-2"] } }).text).toBe(
      `${TABLE}| T-3 | A \\| B | ⬜ | T-2 |\n`,
    );
  });

  test("criteria keep their bullets and their ticks", () => {
    const { text } = edit(
      "prd.md",
      HEADINGS,
      update("US-001", { acceptanceCriteria: ["Adds an item", "Counts them"], priority: 4 }),
    );
    expect(text).toBe(HEADINGS.replace("Removes an item", "Counts them").replace("** 1 |", "** 4 |"));
  });

  test("Taskmaster's details and Beads' other links stay", () => {
    expect(edit("tasks.json", TASKMASTER, update("1", { description: "Shorter\n\nLong" })).text).toBe(
      TASKMASTER.replace("Short", "Shorter"),
    );
    const { text } = edit("issues.jsonl", BEADS, update("bd-2", { dependsOn: ["bd-1"] }));
    expect(text).toBe(BEADS.replace("}]", '},{"issue_id":"bd-2","depends_on_id":"bd-1","type":"blocks"}]'));
  });

  test("a deleted story takes its links with it", () => {
    const { text } = edit("prd.md", HEADINGS, { type: "delete", id: "US-001" });
    expect(text).toBe(HEADINGS.replace(/### US-001.*---\n\n/s, "").replace("**Depends on:** US-001\n\n", ""));
    const json = edit("prd.json", COMMON, { type: "delete", id: "US-002" }).text;
    expect(JSON.parse(json.replace("// Keep me.", "")).userStories).toHaveLength(1);
  });

  test("a story without an id keeps the one that it was given when its title changes", () => {
    const [{ id }] = parsePrd({ path: "plan.md", text: CHECKLIST }).stories;
    expect(edit("plan.md", CHECKLIST, update(id, { title: "Carts" })).prd.stories[0]).toMatchObject({
      id,
      title: "Carts",
      passes: true,
    });
  });
});

test.each([
  ["prd.json", COMMON, update("US-001", { dependsOn: ["US-002"] }), "cycle: US-001 -> US-002 -> US-001"],
  ["prd.json", COMMON, update("US-001", { dependsOn: ["US-9"] }), 'cannot depend on "US-9"'],
  ["prd.json", COMMON, { type: "add", story: { id: "US-001", title: "Again" } }, '"US-001" already'],
  ["prd.json", COMMON, { type: "done", id: "US-7" }, "There are: US-001, US-002"],
  ["plan.md", TABLE, update("T-1", { notes: "Hm" }), "cannot hold this note for T-1"],
])("%s refuses what it cannot do, with the cause", (path, text, change, cause) => {
  expect(() => edit(path, text, change)).toThrow(cause);
});

test.each([
  ["prd.json", ""],
  ["prd.md", "\n"],
  ["prd.json", '{\r\n  "name": "Shop",\r\n  "userStories": []\r\n}\r\n'],
])("a first story goes into a %s that has none", (path, text) => {
  const story = { title: "Cart", acceptanceCriteria: ["Adds an item"], priority: 2 };
  const { prd } = addStory({ path, text }, "Shop", story);
  expect(prd).toMatchObject({ name: "Shop", stories: [{ id: "US-001", passes: false, ...story }] });
});

test("only a change to what someone else has changed is a conflict", () => {
  const base = parsePrd({ path: "prd.json", text: COMMON }).stories;
  const latest = edit("prd.json", COMMON, update("US-002", { title: "Theirs" }), { type: "delete", id: "US-001" }).prd
    .stories;
  const conflicts = (change) => findConflicts(base, latest, [change]);
  expect(conflicts(update("US-002", { notes: "Mine" }))).toEqual([]);
  expect(conflicts(update("US-002", { title: "Theirs" }))).toEqual([]);
  expect(conflicts(update("US-002", { title: "Mine" }))).toEqual(["the title of US-002 was changed"]);
  expect(conflicts({ type: "delete", id: "US-002" })).toEqual(["US-002 was changed"]);
  expect(conflicts(update("US-001", { notes: "Mine" }))).toEqual(["US-001 was deleted"]);
});

const line = fc.constantFrom(
  "Lists orders",
  "Жук 登录 😀",
  'Says "no", or \\',
  "Shows `a|b`: **bold**",
  "Needs 2 tries",
);
const prose = fc.oneof(
  line,
  fc.constantFrom("", "Two\n\nparts", "### US-9: Not a story\n- [ ] nor this", "Status: done"),
);
const fields = fc.record(
  {
    title: line,
    description: prose,
    acceptanceCriteria: fc.uniqueArray(line, { maxLength: 3 }),
    priority: fc.nat(5),
    notes: prose,
    labels: fc.uniqueArray(fc.constantFrom("web", "a, b"), { maxLength: 2 }),
    checks: fc.array(fc.constantFrom({ command: "npm test" }, { command: "x", advisory: true }), { maxLength: 2 }),
  },
  { requiredKeys: [] },
);
const step = fc.record({
  kind: fc.constantFrom("add", "update", "link", "delete", "move", "done", "reset"),
  a: fc.nat(),
  b: fc.nat(),
  fields,
});

/** Makes one change, and checks it against the stories as they were. */
function takeStep(file, { kind, a, b, fields }) {
  const before = parsePrd(file).stories;
  const [story, other] = [a, b].map((roll) => before[roll % before.length]);
  const { id } = story;
  const needed = new Set([other.id]);
  for (const each of needed) for (const next of before.find((own) => own.id === each).dependsOn) needed.add(next);
  if (
    (kind === "delete" && before.length === 1) ||
    (kind === "link" && needed.has(id)) ||
    (kind === "move" && story === other)
  )
    return file;
  const wanted =
    { link: { dependsOn: [other.id] }, done: { passes: true }, reset: { passes: false }, move: {} }[kind] ?? fields;
  const change = {
    add: { type: "add", story: { title: "New", ...fields } },
    update: update(id, fields),
    link: update(id, wanted),
    move: { type: "move", id, before: other.id },
  }[kind] ?? { type: kind, id };
  const { text } = edit(file.path, file.text, change);
  const after = parsePrd({ ...file, text }).stories;
  const gist = ({ priority, labels, ...rest }) => ({ ...rest, labels: labels.toSorted() });
  const others = before.filter((own) => kind === "add" || own !== story);
  for (const own of others) {
    const dependsOn = own.dependsOn.filter((each) => kind !== "delete" || each !== id);
    expect(gist(after.find((each) => each.id === own.id))).toEqual(gist({ ...own, dependsOn }));
  }
  expect(after).toHaveLength(others.length + Number(kind !== "delete"));
  if (kind === "add") expect(gist(after.at(-1))).toMatchObject(gist({ labels: [], ...fields }));
  else if (kind !== "delete") expect(gist(after.find((own) => own.id === id))).toEqual(gist({ ...story, ...wanted }));
  if (kind === "move") {
    const order = inWorkOrder(others).flatMap((own) => (own === other ? [id, own.id] : own.id));
    expect(inWorkOrder(after).map((own) => own.id)).toEqual(order);
  }
  expect(text.match(/Keep me|^\uFEFF/g)).toEqual(file.text.match(/Keep me|^\uFEFF/g));
  if (file.text.includes("\r\n")) expect(text).not.toMatch(/[^\r]\n/);
  return { ...file, text };
}

test.each(Object.keys(FILES))("any series of changes to %s changes just what it names", (path) => {
  const run = (steps) => void steps.reduce(takeStep, { path, text: FILES[path] });
  fc.assert(fc.property(fc.array(step, { maxLength: 8 }), run), { seed: 4, numRuns: 100 });
});
