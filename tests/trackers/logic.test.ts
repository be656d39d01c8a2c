import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePrd } from "@/core/prd/parse";
import { changeBeadsFile, parseBeadsFile, parseBeadsOutput } from "@/core/tracker/bead-records";
import { beadBacklog } from "@/core/tracker/beads";
import { issueBacklog } from "@/core/tracker/issues";
import { addNewStories } from "@/core/tracker/new-stories";
import { toPrdFile } from "@/core/tracker/stories";
import { toBeadLines, toBeads } from "@/core/tracker/to-beads";
import { prdOf } from "../engine/scenario";
import { bead, jsonl } from "./beads";

const NOW = new Date("2026-01-01T00:00:00Z");
const backlog = (beads, query = {}) => beadBacklog(parseBeadsFile(jsonl(beads)), { epics: [], labels: [], ...query });
const graph = ({ stories }) => Object.fromEntries(stories.map(({ id, dependsOn }) => [id, dependsOn]));
const epic = (id, fields = {}) => bead(id, { issue_type: "epic", ...fields });

describe("beads", () => {
  test("an epic has its descendants, and a link between epics holds between their children", () => {
    const beads = [
      ...[epic("e"), epic("f", { blockedBy: ["e"] }), epic("g", { parent: "e" }), bead("a", { parent: "g" })],
      ...[bead("b", { parent: "f", blockedBy: ["z"] }), bead("z", { parent: "e", status: "closed" }), bead("other")],
    ];
    expect(graph(backlog(beads, { epics: ["e", "f"] }))).toEqual({ a: [], b: ["a"] });
    expect(() => backlog(beads, { epics: ["x"] })).toThrow('There is no epic "x". There are: e, f, g.');
  });

  test("what cannot be done now is left out, with all that waits for it", () => {
    const labels = ["API"];
    const found = backlog(
      [
        ...[bead("out"), bead("a", { labels, blockedBy: ["out"] }), bead("b", { labels, blockedBy: ["a"] })],
        ...[bead("c", { labels, assignee: "someone" }), bead("d", { labels, status: "deferred" })],
        ...[bead("gone", { labels, status: "tombstone" }), bead("gate", { labels, issue_type: "gate" })],
        bead("e", { labels, dependencies: [{ depends_on_id: "out", type: "related" }] }),
      ],
      { labels: ["api"] },
    );
    expect(graph(found)).toEqual({ e: [] });
    expect(found.notices).toEqual([
      "Left out: a waits for out, c is assigned to someone, d is deferred, b waits for a.",
    ]);
  });

  test("a file with a BOM, CRLF, blank lines and memories reads the same, and a change keeps them", () => {
    const clean = jsonl([bead("a"), bead("b")]);
    const saved = `\uFEFF${clean}\n{"_type":"memory","key":"k"}\n`.replaceAll("\n", "\r\n");
    expect(parseBeadsFile(saved)).toEqual(parseBeadsFile(clean));
    const closed = changeBeadsFile(saved, "a", { type: "close", reason: "$& done" }, NOW);
    expect(parseBeadsFile(closed).map(({ status }) => status)).toEqual(["closed", "open"]);
    expect(closed.replace(/\{"id":"a".*\}/, "")).toBe(saved.replace(/\{"id":"a".*\}/, ""));
    expect(changeBeadsFile(closed, "a", { type: "claim" }, NOW)).toBe(closed);
  });

  test.each([
    ["<<<<<<< HEAD", "Line 2 of .beads/issues.jsonl is not JSON."],
    ['{"id":"--force","title":"x"}', 'Line 2 of .beads/issues.jsonl is not a bead: its "id" is missing or wrong.'],
  ])("%s is refused", (line, message) => {
    expect(() => parseBeadsFile(jsonl([bead("a")]) + line)).toThrow(message);
  });

  test("every shape of a program's output reads the same", () => {
    const shown = { ...bead("a"), dependencies: [{ id: "b", title: "B", dependency_type: "blocks" }] };
    for (const output of [shown, [shown], { issues: [shown] }, { schema_version: 1, data: [shown] }]) {
      expect(parseBeadsOutput(JSON.stringify(output), "br")).toEqual(
        parseBeadsFile(jsonl([bead("a", { blockedBy: ["b"] })])),
      );
    }
  });

  test("a PRD that becomes beads comes back with its graph", () => {
    const links = fc.array(fc.uniqueArray(fc.nat(11), { maxLength: 3 }), { minLength: 1, maxLength: 12 });
    const property = fc.property(links, (lists) => {
      const stories = lists.map((list, index) => ({
        id: `e.${index + 1}`,
        dependsOn: list.filter((to) => to < index).map((to) => `e.${to + 1}`),
      }));
      const beads = parseBeadsFile(
        toBeadLines(toBeads(parsePrd({ path: "prd.json", text: prdOf(stories) }), []), "e", NOW),
      );
      expect(graph(beadBacklog(beads, { epics: ["e"], labels: [] }))).toEqual(graph({ stories }));
    });
    fc.assert(property, { seed: 11 });
  });
});

describe("issues", () => {
  const query = { kind: "issues", labels: ["ready"], numbers: [] };
  const issue = (number, fields = {}) => ({ number, title: "Title", body: "", url: "u", labels: [], ...fields });
  function prdFrom(...issues) {
    const file = toPrdFile(query, issueBacklog(issues));
    return { ...file, prd: parsePrd(file) };
  }

  test("open boxes are criteria, named issues block, and hidden text is dropped", () => {
    const body = "Blocked by #1, #7 and #2\r\n<!-- - [ ] hidden -->\r\n- [ ] Works\r\n- [x] Done";
    const [, , story] = prdFrom(issue(3, { body }), issue(1), issue(2)).prd.stories;
    expect(story).toMatchObject({ id: "issue-3", acceptanceCriteria: ["Works"], dependsOn: ["issue-1", "issue-2"] });
    expect(story.description).not.toContain("hidden");
  });

  test("any text makes a story, at the start or by a refresh", () => {
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string({ unit: fc.constantFrom(..."a,\n\r\0 `#-", "- [ ] ") }),
    );
    const property = fc.property(text, text, text, (title, body, label) => {
      const fresh = prdFrom(issue(1), issue(2, { title, body, labels: [label] })).prd;
      const { edited } = addNewStories(prdFrom(issue(1)), fresh, { retired: [], tracked: ["issue-1"] });
      expect(edited.prd.stories).toEqual(fresh.stories);
    });
    fc.assert(property, { seed: 11, numRuns: 300 });
  });

  test("a refresh brings no deleted story back, and takes no id that a person's story has", () => {
    const history = { retired: ["issue-3"], tracked: ["issue-1", "issue-3"] };
    const fresh = prdFrom(issue(1), issue(2), issue(3), issue(4, { body: "Depends on #3" })).prd;
    const { added, notices } = addNewStories(prdFrom(issue(1), issue(2)), fresh, history);
    expect(added).toEqual(["issue-4"]);
    expect(notices).toEqual(["Left out, since a story that a person added has the same id: issue-2."]);
  });
});
