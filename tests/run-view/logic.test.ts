import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { highlightLines } from "@/components/diff/highlight";
import { numberLines } from "@/components/diff/number-lines";
import { applyChanges } from "@/components/run/apply-change";
import { layOutGraph } from "@/components/run/graph-layout";
import { layOutTimeline } from "@/components/run/timeline-layout";
import { styleAnsi } from "@/components/transcript/ansi";
import { LogStore } from "@/components/transcript/log-store";
import { toRows } from "@/components/transcript/rows";
import { buildSubagentTree } from "@/components/transcript/subagent-tree";
import { storyKeyOf, storyPath } from "@/core/page-paths";

const SEEDED = { seed: 4, numRuns: 200 };

describe("the log store", () => {
  const lineAt = (number) => ({ stream: "stdout", text: `line ${number}`, at: number });
  const linesOf = (from, to) => Array.from({ length: Math.max(to - from, 0) }, (_, index) => lineAt(from + index));
  const settled = () => new Promise(setImmediate);

  test("ends with every wanted line under its number, whatever pushes were lost or cut short", async () => {
    const growth = fc.record({ added: fc.integer({ min: 1, max: 900 }), pushed: fc.nat(900), isLost: fc.boolean() });
    const property = fc.asyncProperty(
      fc.array(growth),
      fc.integer({ min: 1, max: 300 }),
      fc.nat(),
      async (growths, pageSize, seed) => {
        let lineCount = 0;
        const store = new LogStore(async (from, count) => {
          const firstLine = from < 0 ? Math.max(lineCount + from, 0) : from;
          return {
            firstLine,
            lineCount,
            lines: linesOf(firstLine, Math.min(firstLine + count, firstLine + pageSize, lineCount)),
          };
        });
        store.refresh();
        for (const { added, pushed, isLost } of growths) {
          lineCount += added;
          if (!isLost) store.grow({ lineCount, tail: linesOf(lineCount - Math.min(pushed, added), lineCount) });
        }
        const from = seed % (lineCount + 1);
        const to = Math.min(from + 200, lineCount);
        store.want({ from, to }, true);
        store.refresh();
        await settled();
        expect(store.loadedEnd).toBe(lineCount);
        expect(linesOf(from, to).map((_, index) => store.line(from + index))).toEqual(linesOf(from, to));
      },
    );
    await fc.assert(property, SEEDED);
  });

  test("forgets lines far from the view", () => {
    const store = new LogStore(() => new Promise(() => {}));
    for (let end = 1000; end <= 50_000; end += 1000) store.grow({ lineCount: end, tail: linesOf(end - 1000, end) });
    expect(store.line(20_000)).toBeUndefined();
    expect(store.line(49_999)).toEqual(lineAt(49_999));
  });

  test("stops at an error, and goes on when asked", async () => {
    let calls = 0;
    const store = new LogStore(async () => {
      if (++calls === 1) throw new Error("offline");
      return { firstLine: 0, lineCount: 1, lines: linesOf(0, 1) };
    });
    store.refresh();
    await settled();
    store.want({ from: 0, to: 1 }, true);
    expect([calls, store.error.message]).toEqual([1, "offline"]);
    store.refresh();
    await settled();
    expect([store.line(0), store.error]).toEqual([lineAt(0), null]);
  });
});

test("the graph gives each story its own place, to the right of all that it needs", () => {
  const property = fc.property(fc.array(fc.uniqueArray(fc.nat(60), { maxLength: 3 }), { maxLength: 60 }), (needs) => {
    const stories = needs.map((some, index) => ({
      key: `S${index}`,
      dependsOn: some.map((other) => (other < index ? `S${other}` : `filtered out ${other}`)),
    }));
    const places = layOutGraph(stories.toReversed());
    expect(new Set([...places.values()].map(({ column, row }) => `${column} ${row}`)).size).toBe(stories.length);
    for (const { key, dependsOn } of stories) {
      for (const needed of dependsOn) expect(places.get(needed)?.column ?? -1).toBeLessThan(places.get(key).column);
    }
  });
  fc.assert(property, SEEDED);
});

test("the timeline adds up agent, check and waiting time, to now for what still runs", () => {
  const job = (kind, slot, createdAt, startedAt, endedAt) => ({
    kind,
    slot,
    workerId: slot === null ? null : "w",
    createdAt,
    startedAt,
    endedAt,
  });
  const jobs = [job("iteration", 9, 0, 10, 50), job("checks", 1, 50, 55, null), job("iteration", null, 90, null, null)];
  const timeline = layOutTimeline(jobs, 100);
  expect(timeline).toMatchObject({ start: 0, end: 100, totals: { agent: 40, checks: 45, waiting: 25 } });
  expect(timeline.lanes.map(({ label }) => label)).toEqual(["Slot 2", "Slot 10", "Without a slot"]);
});

test("changes to a run apply in order, and never across a gap", () => {
  const change = (version, ...stories) => ({ run: { version }, stories, queue: [] });
  const detail = { run: { version: 1 }, stories: [{ key: "A" }, { key: "B" }], queue: [] };
  const patched = applyChanges(detail, [
    change(1, { key: "old" }),
    change(2, { key: "B", status: "done" }, { key: "C" }),
    change(4, { key: "late" }),
  ]);
  expect(patched.run.version).toBe(2);
  expect(patched.stories).toEqual([{ key: "A" }, { key: "B", status: "done" }, { key: "C" }]);
  expect(patched.stories[0]).toBe(detail.stories[0]);
});

test("a subagent in the background ends when the agent says so, not when its call returns", () => {
  const marks = ["called", "started", "returned"].map((kind, at) => ({
    kind,
    id: "a",
    parentId: null,
    text: "",
    line: at,
    at,
  }));
  expect(buildSubagentTree(marks)).toMatchObject([{ endedAt: null }]);
  expect(buildSubagentTree([...marks, { ...marks[0], kind: "ended", at: 9 }])).toMatchObject([{ endedAt: 9 }]);
  expect(buildSubagentTree([marks[0], marks[2]])).toMatchObject([{ endedAt: 2 }]);
});

test("any key comes back from its address", () => {
  const keys = fc.oneof(fc.string({ unit: "grapheme", minLength: 1 }), fc.stringMatching(/^[~.]{1,4}$/));
  const property = fc.property(keys, (key) => {
    const segments = new URL(storyPath("run", key), "http://localhost").pathname.split("/");
    expect(segments.slice(4).map(storyKeyOf)).toEqual([key]);
  });
  fc.assert(property, SEEDED);
});

test("terminal output keeps its colours and loses its other controls", () => {
  const styled = styleAnsi("10%\r\x1b[1;31mfailed\x1b[0m \x1b]8;;https://example.com\x07here\x1b]8;;\x07\x1b[2K\r\n");
  expect(styled.map(({ text }) => text).join("")).toBe("failed here\n");
  expect(styled[0]).toEqual({ text: "failed", className: "text-ansi-red font-semibold" });
});

test.each([
  ["38;5;196", "text-ansi-red"],
  ["38;5;208", "text-ansi-yellow"],
  ["38;5;244", "text-ansi-black"],
  ["38;2;20;200;90", "text-ansi-green"],
  ["48;2;40;80;250", "text-ansi-blue"],
])("the colour %s shows as the theme's %s", (code, className) => {
  expect(styleAnsi(`\x1b[${code}mword`)).toEqual([{ text: "word", className }]);
});

test("a colour lasts over the lines of its stream until it is ended, also from above what is shown", () => {
  const lines = [
    ["stdout", "\x1b[31mfirst"],
    ["stdout", "second"],
    ["stderr", "other"],
    ["stdout", "third\x1b[0m"],
    ["stdout", "plain\x1b[32m"],
    ["note", "The next check"],
    ["stdout", "plain"],
  ].map(([stream, text]) => ({ stream, text, at: 0 }));
  const rows = toRows((number) => lines[number], { from: 1, to: 7 }, { agent: null, detail: "messages", target: null });
  const colors = rows.map(({ line, styles }) => styleAnsi(line.text, styles)[0].className || null);
  expect(colors).toEqual(["text-ansi-red", null, "text-ansi-red", null, null, null]);
});

test("highlighting never changes the text", () => {
  const line = fc
    .array(fc.constantFrom("`", "${", "}", "/*", "*/", '"', "const ", "<a>", "&amp;", " x"))
    .map((parts) => parts.join(""));
  const property = fc.property(
    fc.array(line, { minLength: 1 }),
    fc.constantFrom("ts", "html", "md"),
    (lines, language) => {
      expect(highlightLines(lines, language).map((tokens) => tokens.map(({ text }) => text).join(""))).toEqual(lines);
    },
  );
  fc.assert(property, SEEDED);
});

test("a hunk's lines are numbered on each side", () => {
  const lines = numberLines({ oldStart: 4, newStart: 7, lines: [" a", "-b", "\\ No newline at end of file", "+c"] });
  expect(lines.map(({ oldNumber, newNumber, remark }) => [oldNumber, newNumber, remark])).toEqual([
    [4, 7, undefined],
    [5, null, "No newline at end of file"],
    [null, 8, undefined],
  ]);
});
