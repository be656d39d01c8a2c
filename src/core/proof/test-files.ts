const CODE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|swift|exs?|c|cc|cpp|sh|bats|feature)$/;
const TEST_NAME =
  /[._-](test|spec|cy)s?\.[^/]+$|(^|\/)(tests?|spec)([._-][^/]*)?\.[^/]+$|[a-z](Tests?|Spec)\.\w+$|\.bats$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e)\//;

export function isTestFile(path: string): boolean {
  return CODE.test(path) && (TEST_NAME.test(path) || TEST_FOLDER.test(path));
}

/** Rust keeps unit tests beside the code. */
export function mayHoldTests(path: string): boolean {
  return isTestFile(path) || path.endsWith(".rs");
}

const CALLED_TEST =
  /(?:^|[\s;({])(?:t\.)?([xf]?)(?:it|test|describe|context|suite|specify)((?:\.\w+)*)[\s(]+(["'`])(.+?)\3(.*)/;
const NAMED_TEST = /^\s*(?:async\s+)?(?:def|class|func|(?:public\s+)?function)\s+([Tt]est\w*)/;
const FUNCTION = /\b(?:fn|void|fun)\s+(\w+)/;
const TEST_ATTRIBUTE = /^\s*(#\[(\w+::)?test\b|@(Parameterized)?Test\b|\[(Fact|Test)\b)/;
const SKIP_ATTRIBUTE =
  /^\s*(@(pytest\.mark\.|unittest\.)?(skip\w*|xfail|expectedFailure)|#\[ignore|@Disabled|@Ignore)\b/;
const SKIP_STATEMENT =
  /\b(t|this|ctx|context|pytest|self|test)\.(skip|fixme|todo|xfail|Skip|Skipf|SkipNow|skipTest)\(|markTestSkipped|^\s*(skip|pending)\b/;
const SKIP_WHOLE_FILE = /^(pytestmark\s*=.*\b(skip|xfail)|pytest\.skip\(|\/\/go:build ignore)/m;
const COMMENT = /^\s*(\/\/|#(?!\[))/;

/** The tests that a file declares, by name, and how many of each name would run. */
function declaredTests(source: string): { running: Map<string, number>; focused: number } {
  const tests: { name: string; skipped: boolean }[] = [];
  let focused = 0;
  let attributes = { test: false, skip: false };
  let inBlockComment = false;
  for (const whole of source.split("\n")) {
    const line = whole.slice(0, 500);
    if (/^\s*\/\*/.test(line)) inBlockComment = true;
    const commented = inBlockComment || COMMENT.test(line);
    if (line.includes("*/")) inBlockComment = false;
    const [, prefix, modifiers = "", , called, rest = ""] = CALLED_TEST.exec(line) ?? [];
    const name =
      called ??
      NAMED_TEST.exec(line.replace(COMMENT, ""))?.[1] ??
      (attributes.test ? FUNCTION.exec(line)?.[1] : undefined);
    const last = tests.at(-1);
    if (name !== undefined) {
      const marked =
        prefix === "x" ||
        /\.(skip|todo|fixme|fail)/.test(modifiers) ||
        /^\s*,\s*\{[^}]*\b(skip|todo)\s*:(?!\s*false)/.test(rest);
      tests.push({ name, skipped: commented || marked || attributes.skip || SKIP_STATEMENT.test(rest) });
      if (!commented && (prefix === "f" || modifiers.includes(".only"))) focused++;
      attributes = { test: false, skip: false };
    } else if (TEST_ATTRIBUTE.test(line)) attributes.test = true;
    else if (SKIP_ATTRIBUTE.test(line)) attributes.skip = true;
    else if (last && !commented && SKIP_STATEMENT.test(line)) last.skipped = true;
  }
  const running = new Map<string, number>();
  const allSkipped = SKIP_WHOLE_FILE.test(source);
  for (const { name, skipped } of tests) running.set(name, (running.get(name) ?? 0) + (skipped || allSkipped ? 0 : 1));
  return { running, focused };
}

export const testNames = (source: string) => [...declaredTests(source).running.keys()];

/** How an edit keeps tests from running that ran before. A test that is new, renamed or rewritten is no finding. */
export function findSkippedTests(path: string, before: string, after: string): string[] {
  const old = declaredTests(before);
  const now = declaredTests(after);
  const ran = [...old.running].filter(([, count]) => count > 0).map(([name]) => name);
  if (ran.length === 0) return [];
  if (now.running.size === 0) return isTestFile(path) ? [`removes every test from ${path}`] : [];
  const findings = ran
    .filter((name) => now.running.get(name) === 0)
    .map((name) => `skips the test "${name}" in ${path}`);
  return now.focused > old.focused ? [...findings, `runs only some of the tests in ${path}`] : findings;
}
