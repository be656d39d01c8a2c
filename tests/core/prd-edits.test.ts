import fc from "fast-check";
import { expect, test } from "vitest";
import { UserError } from "@/core/errors";
import { planChanges } from "@/core/prd/edit/plan";
import { anySettings, graphs, play } from "./random-play";
import { Simulation, story } from "./simulation";

/** Edits the PRD of a simulated run as the server does. `leftOut` are in the file, but not in the run. */
function editorOf(simulation, leftOut = []) {
  let prd = [...simulation.state.stories, ...leftOut].map(({ definition }) => ({ ...definition, stage: 0 }));
  function edit(...changes) {
    const knownIds = prd.map(({ id }) => id);
    prd = planChanges(prd, changes, []);
    const ids = (type) => changes.filter((change) => change.type === type).map(({ id }) => id);
    for (const id of [...ids("reset"), ...prd.map(({ id }) => id).filter((id) => !knownIds.includes(id))]) {
      simulation.forgetLanding?.(id);
    }
    const edited = {
      type: "prdEdited",
      prdPath: "prd.json",
      stories: prd,
      knownIds,
      done: ids("done"),
      reset: ids("reset"),
      differsFromHead: true,
    };
    return simulation.send(edited);
  }
  return Object.assign(edit, { stories: () => prd });
}

function begin(stories, settings = {}, leftOut = []) {
  const simulation = new Simulation(stories, settings).send({ type: "tick" });
  return { simulation, edit: editorOf(simulation, leftOut) };
}
const next = (simulation) => simulation.jobs("iteration").map(({ storyKey }) => storyKey);

test("new criteria void a claim that is being checked, and the work goes back to an agent", () => {
  const { simulation, edit } = begin([story("A")], { checks: [{ command: "test" }] });
  simulation.check(null).iterate("A");
  const { work } = simulation.story("A");
  edit({ type: "update", id: "A", fields: { acceptanceCriteria: ["More"] } });
  expect(simulation.story("A")).toMatchObject({ status: "pending", work, detail: "Edited by A person." });
  expect([simulation.state.queue, next(simulation)]).toEqual([[], ["A"]]);
});

test("an edit moves the head only through the checks: with the next story, else by itself", () => {
  const { simulation, edit } = begin([story("A")], { checks: [{ command: "test" }] });
  const note = (notes) => edit({ type: "update", id: "A", fields: { notes } });
  const keys = () => simulation.state.stories.map(({ key, status }) => `${key} ${status}`);
  simulation.check(null).iterate("A");
  expect(note("Early").state.head).toBe("base");
  const { head, status } = simulation.check("A").state;
  expect([status, keys()]).toEqual(["completed", ["A done"]]);

  note("Breaks a check").check("EDIT-1", ["test"]);
  expect(simulation.state).toMatchObject({ head, status: "failed", jobs: [] });
  expect(note("Mended").state.head).toBe(head);
  expect(simulation.check("EDIT-2").state).toMatchObject({
    head: simulation.story("EDIT-2").commit,
    status: "completed",
  });
  expect(keys()).toEqual(["A done", "EDIT-1 skipped", "EDIT-2 done"]);
});

test("an edit that breaks a check fails by itself, and the story that took it along lands without it", () => {
  const { simulation, edit } = begin([story("A"), story("B")], { checks: [{ command: "test" }], parallel: 1 });
  simulation.check(null).iterate("A");
  edit({ type: "update", id: "B", fields: { notes: "Breaks a check" } });
  simulation.check("A", ["test"]).check("A").check("EDIT-1", ["test"]).iterate("B").check("B");
  expect(simulation.state.stories.map(({ key, status, iterations }) => `${key} ${status} ${iterations}`)).toEqual([
    "A done 1",
    "B done 1",
    "EDIT-1 failed 0",
  ]);
  expect(simulation.state.unlandedEdits).toEqual({ paths: ["prd.json"], hasStory: true });
});

test("a label or a note interrupts nothing", () => {
  const { simulation, edit } = begin([story("A")]);
  simulation.begin("A");
  edit({ type: "update", id: "A", fields: { labels: ["web"], notes: "Hm" } });
  expect(simulation.iterate("A").state.status).toBe("completed");
});

test("a story that is moved up starts next, and a deleted one frees those that waited for it", () => {
  const { simulation, edit } = begin(
    [story("A", { priority: 0 }), story("B"), story("C"), story("D", { dependsOn: ["B"] })],
    { parallel: 1 },
  );
  simulation.begin("A");
  edit({ type: "delete", id: "B" }, { type: "move", id: "D", before: "C" });
  expect(next(simulation.iterate("A"))).toEqual(["D"]);
  expect(simulation.iterate("D").iterate("C").state.status).toBe("completed");
});

test("a story that was left out joins the run only when one of the run's comes to need it", () => {
  const { simulation, edit } = begin([story("A")], {}, [story("B"), story("C")]);
  simulation.begin("A");
  edit({ type: "update", id: "A", fields: { dependsOn: ["B"] } });
  expect(simulation.state.stories.map(({ key }) => key)).toEqual(["A", "B"]);
  expect(next(simulation.iterate("A", { end: "cancelled" }))).toEqual(["B"]);
});

function randomChange(stories, { pick, roll }) {
  const [{ id }, other] = [pick(stories), pick(stories)];
  return pick([
    { type: "add", story: { id: `S${roll(16)}`, title: "New", dependsOn: roll(2) ? [id] : [] } },
    { type: "update", id, fields: { acceptanceCriteria: [`Version ${roll(100)}`] } },
    { type: "update", id, fields: { dependsOn: roll(3) ? [other.id] : [] } },
    { type: "move", id, before: roll(3) ? other.id : null },
    ...["delete", "done", "reset"].map((type) => ({ type, id })),
  ]);
}

test("the engine's rules hold through any edits, and the run always has the PRD's stories in its order", () => {
  function run(stories, settings, seed) {
    const simulation = new Simulation(stories, settings);
    const edit = editorOf(simulation);
    function alsoMeddle(_simulation, random) {
      const change = randomChange(edit.stories(), random);
      try {
        planChanges(edit.stories(), [change], []);
      } catch (error) {
        if (error instanceof UserError) return;
        throw error;
      }
      const before = simulation.story(change.id);
      edit(change);
      const all = simulation.state.stories;
      const gist = ({ id, acceptanceCriteria, priority, dependsOn }) => ({
        id,
        acceptanceCriteria,
        priority,
        dependsOn,
      });
      const present = all.filter(({ key }) => edit.stories().some(({ id }) => id === key));
      expect(present.map(({ definition }) => gist(definition))).toEqual(edit.stories().map(gist));
      expect(all.map(({ position }) => position)).toEqual(all.map((_, index) => index));
      if (change.type === "delete")
        expect(simulation.story(change.id).status).toBe(before.status === "done" ? "done" : "skipped");
      if (
        change.fields?.acceptanceCriteria &&
        before.status === "checking" &&
        before.definition.acceptanceCriteria[0] !== change.fields.acceptanceCriteria[0]
      ) {
        expect(["pending", "blocked"]).toContain(simulation.story(change.id).status);
      }
    }
    play(simulation, seed, { meddling: 20, alsoMeddle });
  }
  fc.assert(fc.property(graphs, anySettings, fc.nat(), run), { seed: 5, numRuns: 150 });
});
