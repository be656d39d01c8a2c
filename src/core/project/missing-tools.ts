import stripAnsi from "strip-ansi";

export interface MissingTool {
  name: string;
  fix: string;
}

const PROGRAM_NOT_FOUND = [
  /(?:^|: )([\w./+-]{1,200}): (?:command )?not found$/gm,
  /\bspawn(?:Sync)? ([\w./+-]{1,200}) ENOENT/g,
  /\benv: ['‘]?([\w.+-]{1,200})['’]?: No such file/g,
  /^make(?:\[\d+\])?: ([\w.+-]{1,200}): No such file/gm,
];

const apt = (name: string) => `sudo apt-get install ${name}`;
const INSTALL = new Map(
  Object.entries({
    pnpm: "npm install -g pnpm",
    yarn: "npm install -g yarn",
    bun: "npm install -g bun",
    go: apt("golang"),
    cargo: apt("cargo"),
    make: apt("make"),
    python3: apt("python3"),
    python: apt("python-is-python3"),
    pytest: apt("python3-pytest"),
    chromium: apt("chromium"),
    initdb: apt("postgresql"),
    postgres: apt("postgresql"),
    psql: apt("postgresql-client"),
    pg_isready: apt("postgresql-client"),
    "redis-server": apt("redis-server"),
    "redis-cli": apt("redis-tools"),
  }),
);

function fixFor(program: string): string {
  const install = INSTALL.get(program);
  if (install) return `Install it on the worker, for example with: ${install}`;
  if (program === "docker") return "Docker does not run in the sandbox. Declare what it starts as services instead.";
  return "Have the set-up command install it, or put it on the worker's PATH and restart the worker.";
}

/** The tools that a failed command's output complains of, each with its fix. */
export function findMissingTools(output: string): MissingTool[] {
  const text = stripAnsi(output);
  const names = (pattern: RegExp) => [...text.matchAll(pattern)].map(([, name = ""]) => name);
  const fixes = new Map(PROGRAM_NOT_FOUND.flatMap(names).map((name) => [name, fixFor(name)]));
  for (const module of names(/No module named '?([\w.]{1,200})/g)) {
    fixes.set(module, "Have the set-up command install this Python module, or install it on the worker.");
  }
  if (/Executable doesn't exist at .*ms-playwright/.test(text)) {
    fixes.set("Playwright's browser", "Add to the set-up command: npx playwright install chromium");
  }
  return [...fixes].map(([name, fix]) => ({ name, fix }));
}
