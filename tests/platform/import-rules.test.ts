import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packageRoot } from "@/node/package";
import { makeRepository, runProgram, writeFiles } from "../support";

const REFUSED = [
  ["src/core/prd", 'import "node:fs";'],
  ["src/core/prd", 'import "@/server/main";'],
  ["src/core/prd", 'import "../../protocol/log";'],
  ["src/protocol", 'import "../server/main";'],
  ["src/node", 'import "@/cli/main";'],
  ["src/server/run", 'import "@/components/ui/button";'],
  ["src/server/run", 'import "../../../worker/main";'],
  ["worker", 'import "@/server/database/client";'],
  ["worker/agents", 'import "../../src/server/main";'],
  ["worker", 'import "@prisma/client";'],
  ["src/cli", 'import { a } from "@/server/router";\n\na();'],
  ["src/cli/commands", 'await import("../../server/main");'],
  ["src/components/run", '// A comment.\nimport {\n  a,\n} from "@/server/router";\n\na();'],
  ["src/lib", 'export { a } from "@/server/router";'],
  ["src/components", 'import "@/node/home";'],
];
const ALLOWED = [
  ["src/core/prd", 'import "../errors";'],
  ["src/server/http", 'import "../worker/gateway";'],
  ["src/server", 'import "@/protocol/worker";'],
  ["worker", 'import "@/core/errors";\nimport "@/node/home";\nimport "@/protocol/worker";'],
  ["src/cli", 'import type { A } from "@/server/router";\n\nexport type B = A;'],
  ["src/components", 'import type { A } from "@/server/router";\n\nexport type B = A;'],
];
const CASES = [...REFUSED, ...ALLOWED].map(([folder, code], index) => ({
  path: `${folder}/case-${index}.ts`,
  code,
  isRefused: index < REFUSED.length,
}));

let complaints: string[];

beforeAll(async () => {
  const cwd = makeRepository({ ".gitignore": "" });
  for (const path of ["biome.json", "scripts/lint"])
    cpSync(join(packageRoot, path), join(cwd, path), { recursive: true });
  writeFiles(cwd, Object.fromEntries(CASES.map(({ path, code }) => [path, code])));
  const biome = join(packageRoot, "node_modules/.bin/biome");
  const { stdout } = await runProgram(biome, ["lint", "--reporter=github", "--max-diagnostics=none"], { cwd });
  complaints = stdout
    .split("\n")
    .filter((line) => /^::error title=(plugin|.*(RestrictedImports|NodejsModules))/.test(line));
});

test.each(CASES)("$path, with $code, is refused: $isRefused", ({ path, isRefused }) => {
  expect(complaints.some((line) => line.includes(path))).toBe(isRefused);
});
