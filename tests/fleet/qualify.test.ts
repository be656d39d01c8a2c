import fc from "fast-check";
import { expect, test } from "vitest";
import { qualify } from "@/core/fleet/qualify";
import { laneName } from "@/server/queue/lane";

const OFFER = { id: "a", agents: ["command"], labels: [], projectIds: [], hasSandbox: true, hindrance: null };
const NEEDS = { agent: "command", labels: [], sandbox: true, workerId: null, projectId: "p" };

test.each([
  [{}, { agent: "claude" }, 'No connected worker has the agent "claude".'],
  [{}, { labels: ["gpu"] }, 'No connected worker has the agent "command" and the label "gpu".'],
  [{}, { agent: null, labels: ["gpu"] }, 'No connected worker has the label "gpu".'],
  [{}, { workerId: "b" }, "The worker whose login it uses is not connected."],
  [{ projectIds: ["q"] }, {}, "No connected worker may work on this project."],
  [{ hindrance: "It is paused." }, {}, "It is paused."],
  [{ hasSandbox: false }, {}, null],
])("a worker with %j and a job that needs %j: %s", (offer, needs, lack) => {
  expect(qualify([{ ...OFFER, ...offer }], { ...NEEDS, ...needs }).lack).toBe(lack);
});

test("a worker without a sandbox is passed over while another has one", () => {
  const offers = [{ ...OFFER, id: "broken", hasSandbox: false }, OFFER];
  expect(qualify(offers, NEEDS).qualified).toEqual([OFFER]);
  expect(qualify(offers, { ...NEEDS, sandbox: false }).qualified).toEqual(offers);
});

test("exactly the workers that meet every need qualify, and there is a reason when none does", () => {
  const some = fc.subarray(["x", "y"]);
  const one = fc.constantFrom("x", "y", null);
  const offer = fc.record({ id: one, agents: some, labels: some, projectIds: some, hindrance: one });
  const needs = fc.record({ agent: one, labels: some, workerId: one, projectId: one });
  fc.assert(
    fc.property(fc.array(offer), needs, (offers, { agent, labels, workerId, projectId }) => {
      const fit = offers.filter(
        (own) =>
          !own.hindrance &&
          [null, ...own.agents].includes(agent) &&
          [null, own.id].includes(workerId) &&
          labels.every((label) => own.labels.includes(label)) &&
          (!own.projectIds.length || own.projectIds.includes(projectId)),
      );
      const { qualified, lack } = qualify(offers, { agent, labels, workerId, projectId, sandbox: false });
      expect(qualified).toEqual(fit);
      expect(lack === null).toBe(fit.length > 0);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test("jobs share a queue only if their needs are the same", () => {
  const changes = [{}, { agent: null }, { labels: ["a"] }, { sandbox: false }, { workerId: "p" }, { projectId: null }];
  expect(new Set(changes.map((change) => laneName({ ...NEEDS, ...change }))).size).toBe(changes.length);
  expect(laneName({ ...NEEDS, labels: ["a", "b"] })).toBe(laneName({ ...NEEDS, labels: ["b", "a"] }));
});
