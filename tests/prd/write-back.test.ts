import { expect, test } from "vitest";
import { readPasses } from "@/core/prd/claim";
import { parsePrd } from "@/core/prd/parse";
import { setPasses } from "@/core/prd/write-back";

// In each text, «before»after» is the one stretch that changes.
test.each([
  [
    "a.json",
    '\uFEFF[{ "id": "A", /* c */ "title": "é😀", "passes" :«false»true», },\r\n{"id":"B","title":"b","passes":false}]',
  ],
  ["a.json", '[{"id":"A","title":"a","status":«"todo"»"completed"»},{"id":"B","title":"b","status":"completed"}]'],
  ["a.json", '[{"id":"A","title":"a","status":«"PENDING"»"DONE"»}]'],
  ["a.json", '[{"id":"A","title":"a","done":«"no"»"yes"», "status": "active"}]'],
  ["a.json", '[{\r\n\t"id": "A",\r\n\t"title": "a"«»,\r\n\t"passes": true»\r\n}]'],
  ["a.json", '[{"id":"A","title":"a"«»,"status":"done"»},{"id":"B","title":"b","status":"todo"}]'],
  ["a.jsonl", '{"id":"A","title":"a","issue_type":"task","status":«"in_progress"»"closed"»}\n'],
  ["a.md", "\uFEFF- [« »x»] `A`: a\r\n  - [ ] part\r\n- [ ] `B`: b\r\n"],
  ["a.md", "## Stories\n### `A`: a\n- [« »x»] one\n- [X] two\n"],
  ["a.md", "## Stories\n### `A`: a\n**Status:** «In progress»Done»\n- [ ] one\n"],
  ["a.md", "## Stories\r\n### `A`: a\r\nText.«»\r\n\r\n**Status:** done»\r\n\r\n---\r\n### `B`: b"],
  ["a.md", "|ID|Task|Status|\n|-|-|-|\n| A | a | «🔴 TODO»🟢 DONE» |\n| B | b | 🟢 DONE |\n"],
])("changes one value of %s %j", (path, template) => {
  const [before, after] = ["$1", "$2"].map((side) => template.replace(/«([^»]*)»([^»]*)»/, side));
  expect(readPasses({ path, text: before }, "A")).toBe(false);
  expect(setPasses({ path, text: before }, ["A"], true)).toBe(after);
  expect(readPasses({ path, text: after }, "A")).toBe(true);
  expect(setPasses({ path, text: after }, ["A"], true)).toBe(after);
  const reopened = setPasses({ path, text: after }, ["A"], false);
  expect(parsePrd({ path, text: reopened })).toEqual(parsePrd({ path, text: before }));
});

test("a claim is read although the agent broke a dependency, but not from a broken or ambiguous file", () => {
  const claims = (text) => readPasses({ path: "a.json", text }, "A");
  expect(claims('[{"id":"A","title":"a","passes":true,"dependsOn":["Z"]}]')).toBe(true);
  expect(claims('[{"id":"A","title":"a","passes":true}')).toBe(false);
  expect(claims('[{"id":"B","title":"b","passes":true}]')).toBe(false);
  expect(claims('[{"id":"A","title":"a","passes":true},{"id":"A","title":"a","passes":false}]')).toBe(false);
});
