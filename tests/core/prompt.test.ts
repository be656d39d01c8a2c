import fc from "fast-check";
import { expect, test } from "vitest";
import { COMPLETION_MARKER, isClaim } from "@/core/claim";
import { appendProgress, readLearnings, readPatterns } from "@/core/progress";
import { renderPrompt } from "@/core/prompt/render";
import { byteLength, keepEnd, keepStart } from "@/core/text";
import { Simulation, story } from "./simulation";

function promptFor(run, key, fields = {}, progress = {}) {
  const own = { ...run.story(key), ...progress };
  const prd = { name: "Demo", description: "A demo" };
  return renderPrompt({
    run: run.state,
    story: own,
    prd,
    progressPath: "progress.txt",
    learnings: [],
    conflicts: [],
    ...fields,
  });
}

test.each(["implement", "resolve", "review"])(
  "the %s prompt stays under 12 KB, whatever has piled up by story 200",
  (step) => {
    const long = "界".repeat(5_000);
    const earlier = Array.from({ length: 199 }, (_, index) => story(`S${index}`, { title: long }));
    const checks = Array.from({ length: 50 }, (_, index) => ({ command: `${index}${long}` }));
    const run = new Simulation([...earlier, story("last", { dependsOn: earlier.map(({ key }) => key) })], { checks });
    run.state.redChecks = checks.map(({ command }) => command);
    const fields = {
      prd: { name: long, description: long },
      learnings: earlier.map(({ key }) => key + long),
      conflicts: earlier.map(() => long),
      diff: { base: "0".repeat(40), text: long },
    };
    const prompt = promptFor(run, "last", fields, { step, failure: { kind: "checks", summary: long, evidence: long } });
    expect(byteLength(prompt)).toBeLessThan(12_000);
    expect(prompt).not.toContain("\uFFFD");
  },
);

test("a prompt holds the story, its dependencies' outcomes and the last failure, after all that stories share", () => {
  const all = [story("A"), story("B", { dependsOn: ["A"], acceptanceCriteria: ["<b> & {{kept}}"] })];
  const run = new Simulation(all)
    .send({ type: "tick" })
    .iterate("A", { finalMessage: `Added the table.\n${COMPLETION_MARKER}` });
  const prompt = promptFor(run.iterate("B", { exitCode: 3, stderrTail: "\u001b[31mno space\u001b[0m" }), "B", {
    learnings: ["Use tabs"],
  });
  expect(prompt).toMatch(
    /Use tabs[\s\S]*Story A\. Added the table\.[\s\S]*1\. <b> & \{\{kept\}\}[\s\S]*code 3\.\n\nno space/,
  );
  expect(promptFor(run, "A").startsWith(prompt.slice(0, prompt.indexOf("# What earlier iterations learned")))).toBe(
    true,
  );
});

test("no text in a story makes its echoed prompt a claim", () => {
  const text = fc.array(fc.constantFrom(COMPLETION_MARKER, "\n", "\r\n", " ", "word")).map((parts) => parts.join(""));
  const holds = (description, notes) => !isClaim(promptFor(new Simulation([story("A", { description, notes })]), "A"));
  fc.assert(fc.property(text, text, holds), { seed: 1 });
});

test("text is cut between characters, within the budget", () => {
  const holds = (text, budget) => {
    for (const kept of [keepStart(text, budget), keepEnd(text, budget)]) {
      expect(byteLength(kept)).toBeLessThanOrEqual(budget);
      expect(text).toContain(kept === text ? kept : kept.replace(/^…|…$/g, ""));
    }
  };
  fc.assert(fc.property(fc.string({ unit: "grapheme", maxLength: 40 }), fc.integer({ min: 3, max: 60 }), holds), {
    seed: 1,
  });
});

test("learnings are what an agent added to the progress file, wherever it put them", () => {
  const before = "## Codebase Patterns\r\n- old\r\n\r\n## 2026-01-01 - A\r\n- a\r\n---\r\n";
  const after =
    "## Codebase Patterns\n- old\n- new pattern\n\n## 2026-01-01 - A\n- a\n---\n## 2026-01-02 - B\n- b  \n---\n";
  expect(readLearnings(before, after)).toBe("- new pattern\n- b");
  expect(readLearnings(before, "")).toBeNull();
  expect(readPatterns(after)).toBe("- old\n- new pattern");
});

test("an entry keeps the file's line ends, and in Markdown goes where no formatter rewraps it", () => {
  const entry = { date: "2026-01-02", storyKey: "A", title: "Title", learnings: ["* use ```x```"] };
  expect(appendProgress("progress.txt", "old\r\n", entry)).toBe(
    "old\r\n\r\n## 2026-01-02 - A\r\nTitle\r\n* use ```x```\r\n---\r\n",
  );
  expect(appendProgress("progress.md", "old", entry)).toBe(
    "old\n\n## 2026-01-02 - `A`\n\n````text\nTitle\n* use ```x```\n````\n",
  );
});

test("the prompt names the services that are running, with their variables", () => {
  const services = [{ name: "db", command: "postgres", variables: { DATABASE_URL: "postgres://db" } }];
  expect(promptFor(new Simulation([story("A")], { services }), "A")).toContain("each check: db $DATABASE_URL\n");
  expect(promptFor(new Simulation([story("A")]), "A")).not.toContain("Running already");
});
