import { join } from "node:path";
import fc from "fast-check";
import Handlebars from "handlebars";
import { stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { readEnvironmentLayer } from "@/core/config/environment";
import { patchOfFile, readProjectFile } from "@/core/config/project-file";
import { entriesOf, readText, showValue, spelledName } from "@/core/config/spelling";
import { fromGoTemplate } from "@/core/move-in/go-template";
import { replay } from "@/core/move-in/recorded-source";
import { surveyPerson, surveyRepository } from "@/core/move-in/survey";
import { DEFAULT_SETTINGS } from "@/core/settings";
import { prdOf } from "../engine/scenario";
import { runProgram, temporaryFolder, writeFiles } from "../support";
import { CLI_TOML, KYLEMCLAREN, TUI_TOML, taskOf, workflowOf } from "./samples";

const sourceOf = (files) =>
  replay({ paths: Object.keys(files), files: Object.entries(files).map(([path, text]) => ({ path, text })) });
const survey = (files) => surveyRepository(sourceOf(files));
const unusedKeys = ({ unused }) => unused.map(({ place }) => place.split(", ").at(-1)).sort();

async function runAsAgent(command) {
  const cwd = temporaryFolder();
  writeFiles(cwd, { prompt: `$(exit 1) "it's"` });
  const env = { RALPH_PROMPT_FILE: join(cwd, "prompt"), RALPH_MODE: "main" };
  return (await runProgram("sh", ["-c", command], { cwd, env })).stdout;
}

describe("a repository", () => {
  test("of kylemclaren/ralph", async () => {
    const found = await survey(KYLEMCLAREN);
    expect(found.settings).toEqual({
      agentCommand: `sh agent.sh --mode 'two words' -p "$(cat "$RALPH_PROMPT_FILE")"`,
      ...{ iterationTimeoutMs: 5_400_000, maxIterations: 25, delayMs: 10 },
      ...{ prdPath: "work/stories.json", progressPath: "work/log.txt" },
      ...{ hooksEnabled: true, hookOnStart: ["echo starting", "echo started"] },
    });
    expect(found.learnings).toEqual([{ path: "work/log.txt", text: "- Money is in cents" }]);
    expect(unusedKeys(found)).toEqual(["loop.stopOnFirstFailure", "notifications.webhook"]);
  });

  test("of ralph-tui, whose sandbox settings never open ours", async () => {
    const found = await survey({
      ".ralph-tui/config.toml": TUI_TOML,
      ".ralph-tui/templates/json.hbs": "Do {{taskId}}",
      ".ralph-tui/templates/beads.hbs": "Other",
      "plans/next.json": prdOf(["A"]),
    });
    expect(found.settings).toEqual({
      ...{ profile: "fast", model: "haiku", fallbackProfiles: ["copilot"], iterationTimeoutMs: 60_000 },
      ...{
        maxIterations: null,
        delayMs: 500,
        onFailure: "stop",
        maxFailures: 2,
        parallel: 4,
        prdPath: "plans/next.json",
      },
    });
    expect(found.profiles).toMatchObject([{ name: "fast", agent: "claude", flags: ["--max-turns", "9"] }]);
    expect([found.template.text, found.prds[0].path]).toEqual(["Do {{taskId}}", "plans/next.json"]);
    expect(unusedKeys(found)).toEqual([
      ...[".ralph-tui/templates/beads.hbs", "agents[0].options.skipPermissions", "autoCommit", "configVersion"],
      ...["fallbackAgents", "sandbox.enabled", "sandbox.network", "trackerOptions.apiKey"],
    ]);
    expect(JSON.stringify(found)).not.toContain("hidden-value");
  });

  test("of ralph-cli, whose runner gets the prompt as text", async () => {
    const found = await survey({ ".ralph/config.toml": CLI_TOML });
    expect(found.settings).toEqual({ profile: "mine", maxIterations: 12 });
    expect(await runAsAgent(`${found.profiles[0].command}; printenv LEVEL`)).toBe(`it's main|$(exit 1) "it's"|a b\n`);
    expect(unusedKeys(found)).toContain("agents[0].non_interactive.env.API_KEY");
    expect(JSON.stringify(found)).not.toContain("hidden-value");

    const runner = { mode: "shell", command: `printf '%s|' {prompt} "<{mode}>" '<{mode}>'` };
    const shell = await survey({ ".ralph/config.toml": stringify({ agents: [{ id: "sh", runner }] }) });
    expect(await runAsAgent(shell.profiles[0].command)).toBe(`$(exit 1) "it's"|<main>|<main>|`);
  });

  test("of Ralphy, KitStream and snarktank/ralph at once", async () => {
    const found = await survey({
      ...taskOf("login", "exec", { "PLAN.md": "Plan", "INTERACTIVE.md": "Use cookies" }),
      ...taskOf("old", "done"),
      ".ralph/tasks/broken/state.json": "{",
      "PROMPT-build.md": "Build",
      "scripts/ralph/ralph.sh": "",
      "scripts/ralph/prd.json": prdOf(["A"]),
      "scripts/ralph/CLAUDE.md": "Read prd.json. Keep {{braces}}.",
    });
    expect([...found.tools].sort()).toEqual(["KitStream Ralph", "Ralphy", "snarktank/ralph"]);
    expect(found.tasks).toMatchObject([
      { name: "login", phase: "exec", request: expect.stringContaining("Use cookies") },
    ]);
    expect(found.promptModes).toEqual(["build"]);
    expect(Handlebars.compile(found.template.text)({}, { partials: { story: "" } })).toContain("Keep {{braces}}.");
    expect(unusedKeys(found)).toEqual([".ralph/tasks/broken/state.json", ".ralph/tasks/old", "totalIterations"]);
  });

  test("saved with a byte-order mark and CRLF gives the same", async () => {
    const files = { ...KYLEMCLAREN, ".ralph-tui/config.toml": TUI_TOML, ".ralph/config.toml": CLI_TOML };
    const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
    expect({ ...(await survey(Object.fromEntries(saved))) }).toMatchObject(
      (({ settings, unused, template, learnings }) => ({ settings, unused, template, learnings }))(await survey(files)),
    );
  });

  test("a broken file, a wrong value and a path that leaves are named, and the rest is used", async () => {
    const found = await survey({
      ".ralph/config.toml": "agent = ",
      "ralph.yaml": "loop: { maxIterations: -1, sleepBetween: 2s }\npaths: { prompt: ../../x, prd: /etc/x }",
    });
    expect(found.settings).toEqual({ delayMs: 2_000 });
    expect(unusedKeys(found)).toEqual([".ralph/config.toml", "loop.maxIterations", "paths.prd", "paths.prompt"]);
  });

  test("a number in quotes and an agent in capitals count, and a time without a unit does not", async () => {
    const found = await survey({ "ralph.yaml": 'agent: { type: Codex, timeout: 30 }\nloop: { maxIterations: "25" }' });
    expect([found.settings, unusedKeys(found)]).toEqual([{ agent: "codex", maxIterations: 25 }, ["agent.timeout"]]);
  });

  test("every key of any config is either used or named", async () => {
    const key = fc.constantFrom(
      "agent",
      "model",
      "maxIterations",
      "parallel",
      "mode",
      "sandbox",
      "network",
      "x",
      "strategy",
      "errorHandling",
    );
    const leaf = fc.oneof(fc.integer({ min: -1, max: 5 }), fc.boolean(), fc.constantFrom("claude", "retry", "?"));
    const config = fc.dictionary(key, fc.oneof(leaf, fc.dictionary(key, leaf, { minKeys: 1 })));
    const property = fc.asyncProperty(config, async (values) => {
      const found = await survey({ ".ralph-tui/config.toml": stringify(values) });
      const told = [...Object.values(found.origins), ...found.unused.map(({ place }) => place)].map(
        (place) => place.split(", ")[1],
      );
      for (const [name, value] of Object.entries(values)) {
        const paths = typeof value === "object" ? Object.keys(value).map((inner) => `${name}.${inner}`) : [name];
        for (const path of paths) expect(told.includes(path) || told.includes(name), path).toBe(true);
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

test("a person's folders give their own settings and workflows", async () => {
  const found = await surveyPerson(
    sourceOf({
      "ralph-tui/config.toml": 'agent = "codex"\nprogressFile = "notes.md"',
      "ralph/workflows/a.yml": workflowOf("tidy"),
      "ralph/workflows/b.yml": workflowOf("tidy"),
      "ralph/workflows/dbv.yml": workflowOf("dbv"),
    }),
  );
  expect([found.settings, found.workflows.map(({ id }) => id)]).toEqual([{ agent: "codex" }, ["tidy"]]);
  expect(unusedKeys(found)).toEqual(["progressFile", "ralph/workflows/b.yml", "ralph/workflows/dbv.yml"]);
});

describe("a Go template", () => {
  const values = { taskId: "US-1", notes: "", task: { metadata: { acceptanceCriteria: ["a", "b"] } } };
  test.each([
    ["{{if .NextStory}}{{.NextStory.ID}}{{else}}none{{end}}", "US-1"],
    [
      "{{range $i, $c := .NextStory.AcceptanceCriteria}}{{$i}}={{$c}} of {{$.NextStory.ID}};{{end}}",
      "0=a of US-1;1=b of US-1;",
    ],
    ["{{with .NextStory.Notes}}{{.}}{{else}}{{.NextStory.Passes}}{{end}}", "false"],
    ["a \n{{- /* note */ -}}\n b", "ab"],
    ['{"id": {{.NextStory.ID}}} C:\\{{.NextStory.ID}}', '{"id": US-1} C:\\US-1'],
  ])("%s", (go, printed) => expect(Handlebars.compile(fromGoTemplate(go))(values)).toBe(printed));

  test.each(["\n{{len .PRD}}", "\n{{.Unknown}}", "\n{{end}}", "\n{{if .PRD}}", "\n{{"])(
    "%j is refused by its line",
    (go) => expect(() => fromGoTemplate(go)).toThrow("Line 2"),
  );
});

describe("our own settings", () => {
  test("each default reads back as it is shown", () => {
    for (const [name, value] of entriesOf(DEFAULT_SETTINGS)) {
      expect(readText(spelledName(name), showValue(name, value))).toEqual({ layer: { [name]: value } });
    }
  });

  test("the environment and the file spell values alike", () => {
    const layer = { maxRuntimeMs: 5_400_000, hooksEnabled: false, model: "4", checks: [{ command: "[ -f a,b ]" }] };
    const variables = { MAX_RUNTIME: "1h30m", HOOKS_ENABLED: "false", MODEL: "4", CHECKS: "[ -f a,b ]", AGENT: " " };
    const environment = Object.fromEntries(
      Object.entries(variables).map(([name, text]) => [`RALPH_FLEET_${name}`, text]),
    );
    expect(readEnvironmentLayer(environment)).toEqual(layer);
    expect(readProjectFile('max-runtime: 90m\nhooksEnabled: false\nmodel: "4"\nchecks: "[ -f a,b ]"')).toEqual(layer);
  });

  test.each([
    ["maxCostUSD: 1\nmaxCostUsd: 2", "set twice"],
    ["maxCosts: 1", "maxCosts: There is no such setting"],
    ["maxRuntime: 30", "with its unit"],
    ["checks: &a [*a]", "ralph-fleet.yaml"],
    ["- a", "keys"],
  ])("the file %j is refused", (text, cause) => expect(() => readProjectFile(text)).toThrow(cause));

  test("only what a file changes is applied", () => {
    expect(patchOfFile("review: true\nparallel: 2\ndelay: 1s", "# Note\r\ndelay: 1000ms\r\nparallel: 3")).toEqual({
      set: { parallel: 3 },
      unset: ["review"],
    });
  });
});
