import type { Check } from "../checks";
import { packageScripts, targetsOf } from "./check-targets";
import { makeRule } from "./makefile";
import { proposeForPython } from "./propose-python";

/** Reads a file of the repository; null if there is none. */
export type ReadFile = (path: string) => Promise<string | null>;

export interface Proposal {
  setup: string | null;
  checks: Check[];
}

const NODE_MANAGERS = [
  { lockFile: "pnpm-lock.yaml", program: "pnpm", install: "pnpm install --frozen-lockfile" },
  { lockFile: "yarn.lock", program: "yarn", install: "yarn install --frozen-lockfile" },
  { lockFile: "bun.lock", program: "bun", install: "bun install --frozen-lockfile" },
  { lockFile: "bun.lockb", program: "bun", install: "bun install --frozen-lockfile" },
  { lockFile: "package-lock.json", program: "npm", install: "npm ci" },
  { lockFile: "npm-shrinkwrap.json", program: "npm", install: "npm ci" },
];
const NODE_SCRIPTS = ["typecheck", "type-check", "lint", "test"];

/** The scripts that `test` runs by itself, through any number of others. */
function runByTest(scripts: Record<string, unknown>, program: string): Set<string> {
  const reached = new Set(["test"]);
  for (const name of reached) {
    // Only npm is sure to run the scripts before and after.
    const bodies = (program === "npm" ? ["pre", "", "post"] : [""]).map((prefix) => scripts[prefix + name]);
    for (const target of bodies.flatMap((body) => (typeof body === "string" ? targetsOf(body, ".") : [])))
      if (target.kind === "package-script" && target.path === "package.json") reached.add(target.name);
  }
  reached.delete("test");
  return reached;
}

async function proposeForNode(names: Set<string>, read: ReadFile): Promise<Proposal> {
  const manifest = await read("package.json");
  if (manifest === null) return { setup: null, checks: [] };
  const manager = NODE_MANAGERS.find(({ lockFile }) => names.has(lockFile));
  const scripts = packageScripts(manifest);
  const usable = (name: string) =>
    typeof scripts[name] === "string" && !/no test specified|--watch\b(?!=false)/.test(scripts[name]);
  const program = manager?.program ?? "npm";
  const covered = usable("test") ? runByTest(scripts, program) : new Set();
  const chosen = NODE_SCRIPTS.filter((name) => usable(name) && !covered.has(name));
  if (chosen.length === 0 && usable("build")) chosen.push("build");
  const hasDependencies = /"(dependencies|devDependencies)"\s*:\s*\{\s*"/.test(manifest);
  return {
    setup: manager?.install ?? (hasDependencies ? "npm install --no-package-lock" : null),
    checks: chosen.map((name) => ({
      command: program === "npm" && name === "test" ? "npm test" : `${program} run ${name}`,
    })),
  };
}

/** The set-up and checks that a repository's own files suggest. `names` lists its root. */
export async function proposeChecks(names: Set<string>, read: ReadFile): Promise<Proposal> {
  const { setup, checks } = await proposeForNode(names, read);
  const python = await proposeForPython(names, read);
  if (names.has("Cargo.toml")) checks.push({ command: "cargo test" });
  if (names.has("go.mod")) checks.push({ command: "go vet ./..." }, { command: "go test ./..." });
  checks.push(...(python?.checks ?? []));
  if (checks.length === 0) {
    const makefile = await read("Makefile");
    const target = ["test", "check"].find((name) => makeRule(makefile, name) !== null);
    if (target) checks.push({ command: `make ${target}` });
  }
  return { setup: [setup, python?.setup].filter(Boolean).join(" && ") || null, checks };
}
