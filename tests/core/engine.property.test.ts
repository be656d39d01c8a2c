import fc from "fast-check";
import { expect, test } from "vitest";
import { anySettings, calmSettings, graphs, play } from "./random-play";
import { Simulation } from "./simulation";

test("no story lands twice, unchecked or before its dependencies, and every run ends with a reason", () => {
  const run = (stories, settings, seed) => void play(new Simulation(stories, settings), seed);
  fc.assert(fc.property(graphs, anySettings, fc.nat(), run), { seed: 1, numRuns: 300 });
});

test("the same holds whatever a person does meanwhile", () => {
  const run = (stories, settings, seed) => void play(new Simulation(stories, settings), seed, { meddling: 15 });
  fc.assert(fc.property(graphs, anySettings, fc.nat(), run), { seed: 2, numRuns: 300 });
});

test("no slot idles beside a story that may start", () => {
  const run = (stories, settings, seed) => {
    const simulation = new Simulation(stories, settings);
    play(simulation, seed, {
      afterEach() {
        const { state } = simulation;
        if (!state.baseChecked || state.ending || state.holdOff || state.heldBack?.until) return;
        const busy = state.jobs.filter(({ kind }) => kind === "iteration").map(({ storyKey }) => storyKey);
        const startable = state.stories.filter(
          ({ key, status, definition }) =>
            status === "pending" &&
            !busy.includes(key) &&
            definition.dependsOn.every((id) => simulation.story(id).status === "done"),
        );
        const inOrder = settings.parallel === 1 && state.stories.some(({ status }) => status === "checking");
        if (busy.length < settings.parallel && !inOrder) expect(startable).toEqual([]);
      },
    });
  };
  fc.assert(fc.property(graphs, calmSettings, fc.nat(), run), { seed: 3, numRuns: 200 });
});
