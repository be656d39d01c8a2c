import type { Check } from "../checks";
import { packageScripts } from "./check-targets";
import { makeRule } from "./makefile";

/** Reads a file at the repository's root; null if there is none. */
type ReadFile = (path: string) => Promise<string | null>;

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
];
const NODE_SCRIPTS = ["typecheck", "type-check", "lint", "test"];

async function proposeForNode(names: Set<string>, read: ReadFile): Promise<Proposal> {
  const manifest = await read("package.json");
  if (manifest === null) return { setup: null, checks: [] };
  const manager = NODE_MANAGERS.find(({ lockFile }) => names.has(lockFile));
  const scripts = packageScripts(manifest);
  const usable = (name: string) =>
    typeof scripts[name] === "string" && !/no test specified|--watch\b(?!=false)/.test(scripts[name]);
  const chosen = NODE_SCRIPTS.filter(usable);
  if (chosen.length === 0 && usable("build")) chosen.push("build");
  const program = manager?.program ?? "npm";
  const hasDependencies = /"(dependencies|devDependencies)"\s*:\s*\{\s*"/.test(manifest);
  return {
    setup: manager?.install ?? (hasDependencies ? "npm install --no-package-lock" : null),
    checks: chosen.map((name) => ({
      command: program === "npm" && name === "test" ? "npm test" : `${program} run ${name}`,
    })),
  };
}

async function usesPytest(names: Set<string>, read: ReadFile): Promise<boolean> {
  if (names.has("pytest.ini") || names.has("conftest.py")) return true;
  const configs = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
  return (await Promise.all(configs.map(read))).some((text) => text?.includes("pytest"));
}

/** The environment also sees the worker's own packages, so what is installed there needs no download. */
function proposeForPytest(names: Set<string>): Proposal {
  if (names.has("uv.lock")) return { setup: "uv sync --frozen", checks: [{ command: "uv run --no-sync pytest" }] };
  const lists = ["requirements.txt", "requirements-dev.txt"].filter((name) => names.has(name));
  if (lists.length === 0) return { setup: null, checks: [{ command: "python3 -m pytest" }] };
  // `python -m` alone lists the root, so that every new file there would make the set-up run again.
  const install = `.venv/bin/pip install ${lists.map((name) => `-r ${name}`).join(" ")}`;
  return {
    setup: `python3 -I -m venv --system-site-packages .venv && ${install}`,
    checks: [{ command: ".venv/bin/python -m pytest" }],
  };
}

/** The set-up and checks that a repository's own files suggest. `names` lists its root. */
export async function proposeChecks(names: Set<string>, read: ReadFile): Promise<Proposal> {
  const { setup, checks } = await proposeForNode(names, read);
  const python = (await usesPytest(names, read)) ? proposeForPytest(names) : null;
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
