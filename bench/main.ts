// npm run bench -- [SUITE [ARGUMENT...]]. docs/benchmarks.md has the method of each suite.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { choose } from "./harness";

const SUITES = ["engine", "installation", "footprint", "dashboard", "fleet", "setup", "endurance"];

const [wanted, ...args] = process.argv.slice(2);
for (const suite of choose(Object.fromEntries(SUITES.map((name) => [name, name])), wanted ? [wanted] : [])) {
  console.log(`\n## ${suite}\n`);
  // A process of its own, so that no suite is measured with the memory that another left.
  const file = fileURLToPath(new URL(`${suite}.ts`, import.meta.url));
  if (spawnSync(process.execPath, [...process.execArgv, file, ...args], { stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
}
