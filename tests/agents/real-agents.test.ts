import { beforeAll, describe, expect, test } from "vitest";
import { parseAgentLine } from "@/core/agents";
import { COMPLETION_MARKER as MARKER } from "@/core/claim";
import { jobResultSchema } from "@/protocol/job-result";
import { runOffline } from "../e2e/offline";
import { requireProgram } from "../support";
import { KEY, REPLY, ROUTES, WAIT_SECONDS } from "./real/cases";
import { PROGRAMS } from "./real/programs";

const wanted = process.env.RALPH_TEST_AGENTS ?? "claude,codex";
const names = wanted === "all" ? Object.keys(PROGRAMS) : wanted.split(",");
const usageOf = (replies) => ({
  fresh: REPLY.fresh * replies,
  cacheRead: 0,
  cacheWrite: 0,
  output: REPLY.output * replies,
});

for (const name of names) {
  const folder = requireProgram("bwrap") && PROGRAMS[name]();

  describe.skipIf(!folder)(`the real ${name}, against a scripted model`, () => {
    const outcomes = {};
    beforeAll(async () => {
      Object.assign(outcomes, JSON.parse(await runOffline(`../agents/real/play.ts ${name}`, folder)));
    }, 900_000);

    test("tells its version", () => {
      expect(folder).toContain(`-${outcomes.version}/`);
    });

    test.each(ROUTES[name].map(({ model, kind = "api_key" }, index) => [model, kind, index]))(
      "does its work and claims it, with %s (%s)",
      (_model, billing, index) => {
        const { result, changes, written, stdout, notes, requests, gotPrompt } = outcomes.success[index];
        const claim = {
          end: expect.stringMatching(/exited|lingered/),
          promised: true,
          failure: null,
          finalMessage: `Written.\n${MARKER}`,
        };
        expect(jobResultSchema.parse(result)).toMatchObject({ ...claim, billing, usage: usageOf(requests) });
        expect(result.costUsd).toBeGreaterThan(0);
        expect(result.models).toMatchObject([{ usage: usageOf(requests) }]);
        expect({ changes, gotPrompt }).toEqual({ changes: ["A hello.txt"], gotPrompt: true });
        expect(notes).not.toContain("blocked");
        expect(written).toMatch(/^hello\n/);
        expect(written).not.toContain(KEY);
        const events = stdout.split("\n").flatMap((line) => parseAgentLine(name, line));
        expect(events.filter(({ type }) => type === "unknown")).toEqual([]);
      },
    );

    test("claims nothing by a marker in its prompt or in a tool's output", () => {
      const { result, stdout } = outcomes.echo;
      expect(result).toMatchObject({ promised: false, failure: null, finalMessage: "There is more to do." });
      const events = stdout.split("\n").flatMap((line) => parseAgentLine(name, line));
      expect(events.find(({ type }) => type === "tool_result").output).toContain(MARKER);
    });

    test("is ended at its budget, with its work kept and each reply counted once", () => {
      const { result, written, requests } = outcomes.budget;
      expect(result).toMatchObject({
        failure: { kind: "budget" },
        usage: usageOf(2),
        costUsd: expect.closeTo(0.0075, 6),
      });
      expect({ requests, written }).toEqual({ requests: 2, written: expect.stringMatching(/^again/) });
    });

    test.each([
      [401, "login", 2],
      [429, "rate_limit", 4],
      [500, "outage", 4],
    ])("fails on %i as %s, after at most %i requests", (status, kind, most) => {
      const { result, requests, endedAt } = outcomes[status];
      expect(result).toMatchObject({ promised: false, failure: { kind }, costUsd: 0 });
      expect(result.failure.message).toBe(`${status} Refused [redacted]`);
      expect(requests).toBeLessThanOrEqual(most);
      if (status === 429) expect(result.failure.resetsAt - endedAt).toBeGreaterThan((WAIT_SECONDS - 600) * 1000);
      else expect(result.failure.resetsAt).toBeNull();
    });
  });
}
