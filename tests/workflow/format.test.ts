import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { renderStep } from "@/core/prompt/render-step";
import { bindWorkflow } from "@/core/workflow/bind";
import { countBoxes, withChecklists } from "@/core/workflow/boxes";
import { starterWorkflow } from "@/core/workflow/describe";
import { diagramOf } from "@/core/workflow/diagram";
import { MAX_EVENTS } from "@/core/workflow/events";
import { inspectWorkflow } from "@/core/workflow/parse";
import { nextVersion } from "@/core/workflow/prompt-modes";
import { emitScript, parseEvents } from "../../worker/jobs/emit";
import { builtIn, readWorkflow } from "../core/simulation";
import { temporaryFolder } from "../support";
import { ANY_REQUEST, yamlOf } from "./fixtures";

const inspect = (text) => inspectWorkflow(text, { kind: "file", version: null });
const bind = (workflow, options = {}) => bindWorkflow(workflow, { options, switches: [] });

function promptOf(workflow, request = "") {
  const story = { step: workflow.entrypoint, definition: { description: request }, notes: [], walk: null };
  return renderStep(workflow, story, { checks: [], learnings: [], conflicts: [], failure: null, asking: "" });
}

describe("a workflow file", () => {
  test("has its placeholders filled in one pass, and other braces left alone", () => {
    const prompt =
      "{ralph-request} in {ralph-env:PROJECT_DIR}/{ralph-option:Plan_file-2} {x} {{y}} {ralph-route:a} {ralph-stop:ok} {ralph-stop:error:it's bad}";
    const workflow = readWorkflow(
      yamlOf({ a: ["a", prompt] }, { ...ANY_REQUEST, options: { "Plan_file-2": { default: 3 } } }),
    );
    expect(workflow.options).toMatchObject([{ flag: "--planfile2", default: "3" }]);
    expect(promptOf(bind(workflow), "{ralph-stop:ok} $&")).toBe(
      "{ralph-stop:ok} $& in /workspace/3 {x} {{y}} `$RALPH_BIN emit loop-route a` `$RALPH_BIN emit loop-stop:ok` " +
        "`$RALPH_BIN emit loop-stop:error 'it'\\''s' bad`",
    );
  });

  test("bare gives the request unaltered", () => {
    fc.assert(
      fc.property(
        fc.string({ unit: "grapheme" }).filter((text) => text.trim() !== ""),
        (request) => {
          expect(promptOf(bind(builtIn("bare")), request)).toBe(request);
        },
      ),
      { seed: 1 },
    );
  });

  const step = (more) => yamlOf({ a: ["a", "Work.", more] });
  const top = (fields) => yamlOf({ a: ["a"] }, fields);
  test.each([
    [top({ version: 2 }), "version: The version must be 1"],
    [top({ workflow_id: " " }), "workflow_id: It cannot be blank"],
    [top({ title: undefined }), "title: It is required"],
    [top({ entrypoint: "constructor" }), 'There is no prompt "constructor"'],
    [top({ options: { "a-b": {}, A_B: {} } }), "has the flag --ab too"],
    [top({ options: { "a b": {} } }), "An option's id has ASCII letters"],
    [top({ request: { inline: "x", file: { path: "y" } } }), "exactly one of runtime, file and inline"],
    [top({ request: { runtime: {} } }), "at least one of argv"],
    [top({ max_iterations: 0 }), "max_iterations"],
    [yamlOf({ a: ["b"] }), 'fallback-route: There is no prompt "b". The prompts are: a'],
    [yamlOf({ "no-route-ok": ["no-route-ok"] }), "cannot be a prompt's id"],
    [step({ prompt: "{ralph-request}" }), 'needs a top-level "request"'],
    [step({ prompt: "{ralph-option:x}" }), "names no entry of options"],
    [step({ prompt: "{ralph-env:RUN_DIR}" }), "the only name is PROJECT_DIR"],
    [step({ prompt: "{ralph-route:b}" }), 'There is no prompt "b"'],
    [step({ prompt: "{ralph-stop:maybe}" }), "is not a known placeholder"],
    [step({ prompt: "a {ralph-request" }), "has no closing brace"],
    [step({ prompt: "{ralph-get:plan}" }), "{ralph-get:plan} is not supported"],
    [step({ prompt: undefined, parallel: { workers: {} } }), '"parallel" is not supported'],
    [step({ "transition-guards": { "stop-ok": [{ type: "event_exists" }] } }), '"event_exists" is not supported'],
    [step({ "transition-guards": { stop: [] } }), "Use continue, stop-ok"],
    [`${top({})}title: Again`, 'The key "title" is here twice'],
    [yamlOf({ a: ["a", "{ralph-partial:p}".repeat(50)] }, { partials: { p: "x".repeat(5_000) } }), "it is too long"],
    [yamlOf({ a: ["a", "{ralph-request}".repeat(11)] }, ANY_REQUEST), "the request 10 times"],
    ["a: &a [*a]", "aliases cannot be resolved"],
    ["- a list", "A workflow is a YAML map"],
    ["a: [", "1:"],
  ])("is refused with the cause (%#)", (text, message) => {
    expect(() => readWorkflow(text)).toThrow(message);
  });

  test("has each problem in its place, whatever its line ends, and a warning for a key that is ignored", () => {
    const text = `${starterWorkflow("x").replace("{ralph-stop:ok}", "{ralph-halt}")}colour: red\n`;
    const lines = text.split("\n");
    const line = lines.findIndex((own) => own.includes("{ralph-halt}"));
    const expected = [
      { severity: "error", line: line + 1, column: lines[line].indexOf("{ralph-halt}") + 1 },
      { severity: "warning", line: lines.length - 1, message: "colour: This key is not known, and is ignored." },
    ];
    expect(inspect(text).problems).toMatchObject(expected);
    expect(inspect(`\uFEFF${text.replaceAll("\n", "\r\n")}`).problems).toMatchObject(expected);
  });

  test("gives a workflow or an error, however it is damaged", () => {
    const text = readFileSync("workflows/task-based.yaml", "utf8");
    const damage = fc.tuple(
      fc.nat(text.length),
      fc.nat(40),
      fc.constantFrom("", ":", "\n", "{ralph-", "*a", "~", "[", "\0"),
    );
    fc.assert(
      fc.property(damage, ([at, length, filler]) => {
        const { workflow, problems } = inspect(text.slice(0, at) + filler + text.slice(at + length));
        expect(workflow === null).toBe(problems.some(({ severity }) => severity === "error"));
        if (workflow) expect(diagramOf(workflow).nodes).toEqual(expect.arrayContaining(Object.keys(workflow.steps)));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("needs its mandatory options, takes no others, and keeps its paths inside the repository", () => {
    const workflow = readWorkflow(
      yamlOf({ a: ["a", "Work.", { requires: ["{ralph-option:to}/x.md"] }] }, { options: { to: null } }),
    );
    expect(() => bind(workflow)).toThrow("needs --to VALUE");
    expect(() => bind(workflow, { to: ".", other: "" })).toThrow('no option "other"');
    expect(() => bind(workflow, { to: "a/../.." })).toThrow("not one inside the repository");
    expect(bind(workflow, { to: "./docs/" }).steps.a.requires).toEqual(["docs/x.md"]);
  });

  test("that ships has no problem, and is named after its id", () => {
    for (const file of readdirSync("workflows").filter((name) => name.endsWith(".yaml"))) {
      const { workflow, problems } = inspect(readFileSync(`workflows/${file}`, "utf8"));
      expect([`${workflow?.id}.yaml`, problems]).toEqual([file, []]);
    }
    expect(diagramOf(builtIn("phases")).nodes).toEqual(["research", "plan", "exec", "review", "no-route-ok"]);
    expect(diagramOf(builtIn("phases")).edges).toContainEqual({ from: "review", to: "exec", kind: "host" });
  });
});

test("boxes count at any depth, but not in code", () => {
  const text =
    "\uFEFF- [x] a\r\n## Two\r\n```md\r\n- [ ] example\r\n```\r\n  * [X] b\r\n- [x](link)\r\n## Three\r\n1. [ ] c\r\n## Four\r\n- [ ] d";
  expect(countBoxes(text)).toEqual({ ticked: 2, total: 4, currentSection: "Three" });
});

test("a checklist is appended once, as the next section", () => {
  const once = withChecklists("## Section 1 — A\n- [x] a\n", builtIn("phases"), ["tests"]);
  expect(countBoxes(once)).toEqual({ ticked: 1, total: 4, currentSection: "Section 2 — Tests (checklist tests)" });
  expect(withChecklists(once, builtIn("phases"), ["tests"])).toBe(once);
});

test("the next version is a patch above the highest", () => {
  expect(nextVersion([])).toBe("0.0.1");
  expect(nextVersion(["0.9.9", "v0.10.2", "1.0.0-rc.1", "release"])).toBe("0.10.3");
});

describe("$RALPH_BIN", () => {
  test("records events, and refuses a wrong one with the right ones", () => {
    const folder = temporaryFolder("emit");
    const [script, log] = [join(folder, "ralph"), join(folder, "the log")];
    writeFileSync(script, emitScript(["build", "it's *"], log));
    const run = (...args) => spawnSync("sh", [script, ...args], { encoding: "utf8" });
    expect(run("emit", "loop-route", "it's x")).toMatchObject({
      status: 2,
      stderr: `There is no route "it's x". The routes are: build, it's *\n`,
    });
    expect(run("emit", "loop-stop").stderr).toContain("loop-stop:ok");
    expect(run("get", "plan").stderr).toContain('"get" is not supported');
    expect([run("emit").status, run().status]).toEqual([2, 2]);
    run("emit", "loop-route", "it's", "*");
    run("payload", "note", "two\nlines", "%s \\n");
    run("signal", "loop-continue");
    expect(parseEvents(readFileSync(log, "utf8"), (text) => text.replace("two", "[redacted]"))).toEqual([
      { event: "loop-route", body: "it's *" },
      { event: "note", body: "[redacted]\nlines %s \\n" },
      { event: "loop-continue", body: "" },
    ]);
  });

  test("keeps the deciding event under a flood of others", () => {
    const events = parseEvents(
      `cut\0loop-continue\0\0loop-stop:ok\0done\0${"note\0x\0".repeat(1_000)}`,
      (text) => text,
    );
    expect([events.length, events[0]]).toEqual([MAX_EVENTS, { event: "loop-stop:ok", body: "done" }]);
  });
});
