import { expect, test } from "vitest";
import { explainReading } from "@/core/prd/explain";
import { hintsFor, summariseHints } from "@/core/prd/hints";
import { parsePrd } from "@/core/prd/parse";
import { story } from "../core/simulation";

const kinds = (fields) => hintsFor(story("A", fields).definition).map(({ kind }) => kind);

test.each(["It works.", "The page looks good", "Search is fast", "The form is user-friendly", "Approved by design"])(
  "%j cannot be checked",
  (criterion) => expect(kinds({ acceptanceCriteria: [criterion] })).toEqual(["uncheckable"]),
);

test.each([
  "Search is fast: under 200 ms",
  "It works offline after the first visit",
  "`npm test` passes",
  "Заказ сохраняется",
])("%j gets no hint", (criterion) => expect(kinds({ acceptanceCriteria: [criterion] })).toEqual([]));

test("a story needs criteria or a check, must fit one context, and is left alone once it is done", () => {
  expect(kinds({})).toEqual(["no_criteria"]);
  expect(kinds({ checks: [{ command: "make" }] })).toEqual([]);
  expect(kinds({ acceptanceCriteria: Array(13).fill("Saves it") })).toEqual(["too_big"]);
  expect(kinds({ acceptanceCriteria: ["Saves it"], title: "Rewrite the whole backend" })).toEqual(["too_big"]);
  expect(kinds({ passes: true })).toEqual([]);
  expect(summariseHints([story("A"), story("B")])).toEqual([
    "No criteria, so the agent decides what done means: A, B.",
  ]);
});

test.each([
  [
    "prd.json",
    '{"tasks":[{"key":"A","Name":"Cart","steps":["Adds"],"done":false,"status":"open","owner":"web"}]}',
    { key: "Id", Name: "Title", steps: "Criteria", done: "Done", status: null, owner: null },
  ],
  [
    "prd.md",
    "# Shop\n\n## US-1: Cart\n\nA cart.\n\n- [ ] Adds\n\n**Prio:** high\n",
    {
      "The heading": "Id and title",
      "The text below it": "Description",
      "The boxes below it": "Criteria",
      Prio: "Priority",
      "Its boxes or its row": "Done",
    },
  ],
  [
    "plan.md",
    "| # | Task | Owner | State |\n|-|-|-|-|\n| 1 | Cart | web | open |\n",
    { "#": "Id", Task: "Title", Owner: null, State: "Done" },
  ],
])("the reading of %s says what each field was taken for", (path, text, expected) => {
  const { fields } = explainReading({ path, text });
  expect(Object.fromEntries(fields.map(({ found, readAs }) => [found, readAs]))).toEqual(expected);
});

test("comments and letter case make no difference to Beads either", () => {
  const text =
    '// Exported today\n{"ID":"a","Title":"One\u2028line","Status":"OPEN"}\n/* epics */\n{"id":"e","title":"All","issue_type":"Epic"}\n';
  expect(parsePrd({ path: "issues.jsonl", text }).stories).toMatchObject([
    { id: "a", title: "One line", passes: false },
  ]);
});
