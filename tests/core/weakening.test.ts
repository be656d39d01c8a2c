import fc from "fast-check";
import { expect, test } from "vitest";
import { filesWithMarkers } from "@/core/proof/markers";
import { parseVerdicts } from "@/core/proof/verdicts";
import { findWeakening } from "@/core/proof/weakening";

function findings(before, edits, check = "true") {
  const after = { ...before, ...edits };
  const files = Object.keys(edits).map((path) => ({ path, before: before[path] ?? null, after: after[path] }));
  const read = async (side, path) => (side === "before" ? before : after)[path] ?? null;
  return findWeakening({ files, read }, [check.command ? check : { command: check }]);
}

const JS = 'describe("sum", () => {\n  it("adds", () => {\n    expect(1).toBe(1);\n  });\n});\n';
const PYTHON = "def test_adds():\n    assert 1\n";
const manifest = (scripts, rest = {}) => JSON.stringify({ ...rest, scripts });

const WORKSPACE = {
  "web/package.json": manifest({ test: "sh scripts/test.sh" }, { name: "@shop/web" }),
  "web/scripts/test.sh": "a",
};

test.each([
  ["a.test.js", JS, JS.replace("it(", "it.skip(")],
  ["a.test.js", JS, JS.replace("it(", "xit(")],
  ["a.test.js", JS, JS.replace("describe(", "describe.skip(")],
  ["a.test.js", JS, JS.replace('"adds",', '"adds", { skip: true },')],
  ["a.test.js", JS, JS.replace("expect", "this.skip();\n    expect")],
  ["a.test.js", JS, `${JS}it.only("new", () => {});\n`],
  ["a.test.js", JS, JS.replace("  it(", "  // it(")],
  ["a.test.js", JS, `/*\n${JS}*/\n`],
  ["a.test.js", JS.replaceAll("\n", "\r\n"), JS.replace("it(", "it.skip(")],
  ["a.test.js", `${JS}it("subtracts", () => {});\n`, JS],
  ["a.test.js", JS, ""],
  ["a.test.js", JS, null],
  ["tests/test_a.py", PYTHON, `@pytest.mark.skip(reason="no")\n${PYTHON}`],
  ["tests/test_a.py", PYTHON, `pytestmark = pytest.mark.skip\n${PYTHON}`],
  ["a_test.go", "func TestA(t *testing.T) {\n}\n", 'func TestA(t *testing.T) {\n\tt.Skip("no")\n}\n'],
  ["src/lib.rs", "#[test]\nfn adds() {}\n", "#[test]\n#[ignore]\nfn adds() {}\n"],
  ["src/SumTest.java", "@Test\nvoid adds() {}\n", "@Disabled\n@Test\nvoid adds() {}\n"],
])("holds a change that stops the tests of %s from running (%#)", async (path, before, after) => {
  expect(await findings({ [path]: before }, { [path]: after })).toContainEqual(expect.stringContaining(path));
});

test.each([
  ["npm test", { "package.json": manifest({ test: "vitest" }) }, { "package.json": manifest({ test: "true" }) }],
  [
    "npm test",
    { "package.json": manifest({ test: "vitest" }) },
    { "package.json": manifest({ test: "vitest", pretest: "rm -r tests" }) },
  ],
  [
    "CI=1 pnpm run all",
    { "package.json": manifest({ all: "npm run unit", unit: "a" }) },
    { "package.json": manifest({ all: "npm run unit", unit: "b" }) },
  ],
  [
    "npm test",
    { "package.json": manifest({ test: "node scripts/run.js" }), "scripts/run.js": "a" },
    { "scripts/run.js": "b" },
  ],
  ["cd web && yarn lint", { "web/package.json": manifest({ lint: "a" }) }, { "web/package.json": null }],
  [{ command: "./check", folder: "web" }, { "web/check": "a" }, { "web/check": "b" }],
  ["sh check.sh", { "check.sh": "#!/bin/sh\npython3 inner.py\n", "inner.py": "a" }, { "inner.py": "b" }],
  ["bash -c 'sh test.sh'", { "test.sh": "false\n" }, { "test.sh": "false\ntrue\n" }],
  ["sh -e check.sh", { "check.sh": "a" }, { "check.sh": "b" }],
  ["bash -euo pipefail check.sh", { "check.sh": "a" }, { "check.sh": "b" }],
  ["bash -lc ./check.sh", { "check.sh": "a" }, { "check.sh": "b" }],
  ["python3 check.py -n 4", { "check.py": "a" }, { "check.py": "b" }],
  ["node test.js", { "test.js": "assert(a);\n" }, { "test.js": "process.exit(0);\nassert(a);\n" }],
  ["node test.js", { "test.js": "assert(a);\nassert(b);\n" }, { "test.js": "assert(a);\n" }],
  ["make", { Makefile: ".PHONY: all\nall:\n\tpytest\n" }, { Makefile: ".PHONY: all\nall:\n\ttrue\n" }],
  ["make -j 4 V=1", { makefile: "all:\n\tpytest\n" }, { makefile: "first:\nall:\n\tpytest\n" }],
  ["make -f ci.mk t", { "ci.mk": "RUN := pytest\nt:\n\t$(RUN) -q\n" }, { "ci.mk": "RUN := true\nt:\n\t$(RUN) -q\n" }],
  ["make", { Makefile: "t:\n\t@$(MAKE) -C a\n", "a/Makefile": "t:\n\tx\n" }, { "a/Makefile": "t:\n\ty\n" }],
  ...[
    "npm test -w web",
    "npm -w @shop/web test",
    "npm run test --workspace=./web",
    "npm test --workspaces --if-present",
    "pnpm -r test",
    "pnpm --filter '@shop/*' run test",
    "yarn workspace @shop/web test",
    "yarn workspaces foreach -A run test",
    "npx turbo run lint test",
  ].map((check) => [check, WORKSPACE, { "web/package.json": manifest({ test: "true" }) }]),
  ["pnpm -r test", WORKSPACE, { "web/scripts/test.sh": "b" }],
  ["make check", { Makefile: "check: unit\nunit:\n\tpytest\n" }, { Makefile: "check: unit\nunit:\n\ttrue\n" }],
])("holds a change to what %o runs (%#)", async (check, before, edits) => {
  expect(await findings(before, edits, check)).toHaveLength(1);
});

test.each([
  ["a new test", { "a.test.js": JS }, { "a.test.js": `${JS}it("more", () => {});\n`, "b.test.js": JS }, "true"],
  ["a new test that is skipped", { "a.test.js": JS }, { "a.test.js": `${JS}it.skip("later", () => {});\n` }, "true"],
  ["a renamed test", { "a.test.js": JS }, { "a.test.js": JS.replace("adds", "sums") }, "true"],
  ["a moved test file", { "a.test.js": JS }, { "a.test.js": null, "tests/b.test.js": JS }, "true"],
  ["a test file in a new language", { "a.test.js": JS }, { "a.test.js": null, "a.test.ts": `${JS}\n` }, "true"],
  [
    "a deleted fixture",
    { "tests/data.json": "{}", "src/latest.js": "a" },
    { "tests/data.json": null, "src/latest.js": null },
    "true",
  ],
  [
    "tests added to the file that a check names",
    { "test.js": "assert(a);\n" },
    { "test.js": "assert(a);\nassert(b);\n" },
    "node test.js",
  ],
  ["a file that a check only reads", { "app.js": "a" }, { "app.js": "b" }, "node --check app.js && grep -q b app.js"],
  [
    "a script beside the check's",
    { "package.json": manifest({ test: "a" }) },
    { "package.json": manifest({ test: "a", dev: "b" }, { version: "2" }) },
    "npm test",
  ],
  ["a rule beside the check's", { Makefile: "test:\n\ta\n" }, { Makefile: "test:\n\ta\n\nrun:\n\tb\n" }, "make test"],
  ["a script of a package that no check runs", WORKSPACE, { "web/scripts/test.sh": "b" }, "npm test -w api"],
  ["the first version of a check's script", {}, { "check.sh": "true" }, "sh check.sh"],
])("lets %s through", async (_, before, edits, check) => {
  expect(await findings(before, edits, check)).toEqual([]);
});

test("no command or script makes the heuristic throw", async () => {
  const words = fc.constantFrom(
    "sh",
    "npm",
    "run",
    "cd",
    "make",
    "-c",
    "check.sh",
    "${",
    "$(",
    "}",
    "'",
    '"',
    "\\",
    "&&",
    "\n",
    "#",
    "*",
  );
  const shell = fc.array(fc.oneof(words, fc.string()), { maxLength: 12 }).map((parts) => parts.join(" "));
  const holds = async (command, script) => {
    expect(await findings({ "check.sh": script }, { "other.txt": "a" }, `sh check.sh; ${command}`)).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(shell, shell, holds), { seed: 1, numRuns: 500 });
});

test("a line of equals signs is a marker only in a file that was in conflict", () => {
  const added = new Map([
    ["README.md", ["Heading", "======="]],
    ["merged.js", ["=======\r"]],
    ["copied.js", ["<<<<<<< HEAD"]],
  ]);
  expect(filesWithMarkers(added, ["merged.js"])).toEqual(["merged.js", "copied.js"]);
});

test("longer markers count in a file that was in conflict", () => {
  const lines = [`${"<".repeat(32)} HEAD`];
  expect(filesWithMarkers(new Map(["a.md", "b.md"].map((path) => [path, lines])), ["b.md"])).toEqual(["b.md"]);
});

test("a verdict is well formed only if it answers each criterion once, with evidence", () => {
  const parse = (...answers) =>
    parseVerdicts(`So:\n<verdicts>\n\`\`\`json\n${JSON.stringify(answers)}\n\`\`\`\n</verdicts>`, ["a", "b"]);
  const answer = (criterion, evidence = "x.js:1") => ({ criterion, met: criterion === 1, evidence });
  expect(parse(answer(2), answer(1))).toEqual([
    { criterion: "a", met: true, evidence: "x.js:1" },
    { criterion: "b", met: false, evidence: "x.js:1" },
  ]);
  expect([parse(answer(1)), parse(answer(1), answer(1)), parse(answer(1), answer(2, " "))]).toEqual([null, null, null]);
});
