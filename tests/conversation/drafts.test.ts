import fc from "fast-check";
import { expect, test } from "vitest";
import { applyChanges } from "@/core/prd/edit/apply";
import { parsePrd } from "@/core/prd/parse";
import { applyParallel, findSharedFiles } from "@/core/writing/parallel";
import { proposeParallel, proposeSplit, refuseUnfitForm } from "@/core/writing/proposal";
import { planRounds } from "@/core/writing/saving";
import { readSkill } from "@/core/writing/skill";
import { applySplit } from "@/core/writing/split";
import { Simulation, story } from "../core/simulation";

const storiesOf = (graph) => Object.entries(graph).map(([id, dependsOn]) => story(id, { dependsOn }).definition);
const graphOf = (stories) => Object.fromEntries(stories.map(({ id, dependsOn }) => [id, dependsOn]));
const proposal = (graph, files = []) =>
  JSON.stringify(Object.entries(graph).map(([id, dependsOn]) => ({ id, dependsOn, files })));
const LOOSE = storiesOf({ A: [], B: [], C: [] });

test("a proposal sets dependencies and likely files, once however often it is applied", () => {
  const draft = proposal({ A: [], B: ["A", "A"], C: ["A"] }, ["a.ts"]);
  const noted = LOOSE.map((each) => ({ ...each, notes: "Mine." }));
  const { stories, findings } = applyParallel(applyParallel(noted, draft).stories, draft);
  expect(graphOf(stories)).toEqual({ A: [], B: ["A"], C: ["A"] });
  expect(stories[0].notes).toBe("Mine.\nLikely files: a.ts");
  expect(findSharedFiles(planRounds(stories, 3), findings)).toEqual([{ path: "a.ts", ids: ["B", "C"] }]);
});

test.each([
  ["[{", "not JSON"],
  ['[{"id":"A"}]', "0.dependsOn"],
  [proposal({ A: [], B: ["Z"], C: [] }), "no story Z"],
  [proposal({ A: [], B: [] }), "leaves out C"],
  [proposal({ A: ["B"], B: ["A"], C: [] }), "cycle: A -> B -> A"],
  [proposal({ A: ["A"], B: [], C: [] }), "cycle"],
])("the proposal %s is refused: %s", (draft, cause) => {
  expect(() => applyParallel(LOOSE, draft)).toThrow(cause);
});

const graphs = fc
  .array(fc.uniqueArray(fc.nat(11), { maxLength: 3 }), { minLength: 1, maxLength: 12 })
  .map((lists) => lists.map((needs, index) => [`S${index}`, needs.filter((n) => n < index).map((n) => `S${n}`)]))
  .map((entries) => storiesOf(Object.fromEntries(entries)));

test("the first round is what the engine starts, and the rounds take each story once, after what it needs", () => {
  const property = fc.property(graphs, fc.integer({ min: 1, max: 4 }), (stories, parallel) => {
    const rounds = planRounds(stories, parallel);
    const keyed = stories.map((definition) => ({ key: definition.id, definition }));
    const { jobs } = new Simulation(keyed, { parallel }).send({ type: "tick" }).state;
    expect(rounds[0]).toEqual(jobs.map(({ storyKey }) => storyKey));
    expect(rounds.flat().sort()).toEqual(stories.map(({ id }) => id).sort());
    const roundOf = (id) => rounds.findIndex((round) => round.includes(id));
    for (const { id, dependsOn } of stories) {
      for (const needed of dependsOn) expect(roundOf(needed)).toBeLessThan(roundOf(id));
    }
  });
  fc.assert(property, { seed: 11 });
});

const parts = (...afters) =>
  JSON.stringify(afters.map((after, index) => ({ title: `Part ${index}`, acceptanceCriteria: ["Works"], after })));

test("the parts take a story's place in the graph, under ids that are free", () => {
  const before = storiesOf({ A: [], B: ["A"], Ba: [], C: ["B"] });
  expect(graphOf(applySplit(before, "B", parts([], [1], [])).stories)).toEqual({
    ...{ A: [], Bb: ["A"], Bc: ["Bb"], Bd: ["A"] },
    ...{ Ba: [], C: ["Bc", "Bd"] },
  });
});

test("a PRD that runs in its order still does after a split", () => {
  const { stories } = applySplit(LOOSE, "B", parts([], [1]));
  expect(Object.entries(graphOf(stories))).toEqual(["A", "Ba", "Bb", "C"].map((id) => [id, []]));
});

test("a story's own checks go to its last part, which waits for the others", () => {
  const before = storiesOf({ A: [], B: ["A"] });
  before[1].checks = [{ command: "make b" }];
  expect(applySplit(before, "B", parts([], [])).stories.slice(1)).toMatchObject([
    { checks: [] },
    { checks: before[1].checks, dependsOn: ["Ba"] },
  ]);
});

test("a split into one part, or with a part that waits for a later one, is refused", () => {
  expect(() => applySplit(LOOSE, "B", parts([]))).toThrow("not in the form");
  expect(() => applySplit(LOOSE, "B", parts([2], []))).toThrow("Part 1 can only come after earlier parts");
});

test("a skill reads the same with a BOM and CRLF, and needs no header but some instructions", () => {
  const text = "---\nname: ours\n---\n\nAsk.\n\n---\n\nWrite.\n";
  const skill = { header: "name: ours\n", instructions: "Ask.\n\n---\n\nWrite." };
  expect(readSkill("S", text)).toEqual(skill);
  expect(readSkill("S", `\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(skill);
  expect(readSkill("S", "Ask.").instructions).toBe("Ask.");
  expect(() => readSkill("S", "---\nname: ours\n---\n")).toThrow("S has no instructions");
  expect(() => readSkill("S", "x".repeat(50_001))).toThrow("50 KB");
});

function afterAccepting(text, propose) {
  const file = { path: text.startsWith("{") ? "plan.json" : "plan.md", text };
  const subject = { ...file, prd: parsePrd(file) };
  return applyChanges(file, propose(subject, subject.prd.stories[0].id).changes).prd.stories;
}

test("a checklist without ids can be split", () => {
  const stories = afterAccepting("# Plan\n\n- [ ] Large\n- [ ] Next\n", (file, id) => {
    refuseUnfitForm(file, id);
    return proposeSplit(file, id, parts([], [1]));
  });
  expect(stories.map(({ title }) => title)).toEqual(["Part 0", "Part 1", "Next"]);
});

const phase = (name, id, title) => ({ name, tasks: [{ id, title, passes: false }] });

test.each([
  ["a table", "| ID | Task | Status |\n|-|-|-|\n| T1 | Large | todo |\n| T2 | Next | todo |\n"],
  [
    "a table without borders",
    "ID | Task | Status | Notes\r\n-|-|-|-\r\nT1 | Large | todo\r\nT2 | Next | todo | Hm\r\n",
  ],
  ["a checklist in sections", "## Web\n\n- [ ] T1: Large\n\n## Server\n\n- [ ] T2: Next\n"],
  ["headings in phases", "## Phase 1\n\n### US-001: Large\n\n- [ ] A\n\n## Phase 2\n\n### US-002: Next\n\n- [ ] B\n"],
  ["JSON in phases", JSON.stringify({ phases: [phase("Web", "T1", "Large"), phase("Server", "T2", "Next")] })],
])("a story in %s can be split", (_, text) => {
  let proposed = [];
  const stories = afterAccepting(text, (file, id) => {
    refuseUnfitForm(file, id);
    const split = proposeSplit(file, id, parts([], [1]));
    proposed = split.stories;
    return split;
  });
  const brief = ({ title, acceptanceCriteria, labels, notes }) => ({ title, acceptanceCriteria, labels, notes });
  expect(stories.map(({ title }) => title)).toEqual(["Part 0", "Part 1", "Next"]);
  expect(stories.map(brief)).toEqual(proposed.map(brief));
});

test("a table takes dependencies without the files", () => {
  const table = "| ID | Task | Status | Depends on |\n|-|-|-|-|\n| T1 | One | todo | |\n| T2 | Two | todo | |\n";
  const stories = afterAccepting(table, (file) => {
    refuseUnfitForm(file, undefined);
    return proposeParallel(file, proposal({ T1: [], T2: ["T1"] }, ["a.ts"]));
  });
  expect(graphOf(stories)).toEqual({ T1: [], T2: ["T1"] });
});
