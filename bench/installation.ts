// Every page, procedure and command, on a small installation and on a large one. docs/benchmarks.md has the method.
//
// Arguments choose kinds (start, query, page, rest, mcp, command, mutation), or cases by part of their names.
// INSTALLATIONS names a folder in which the two are kept for the next time.
import { rmSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { startServer, type TestServer, temporaryFolder } from "../tests/support";
import { commandCases, UNTIMED_COMMANDS } from "./installation/commands";
import { measure, printTable, type Result, report } from "./installation/measure";
import { UNTIMED_MUTATIONS } from "./installation/mutations";
import { pageCases } from "./installation/pages";
import { mutationCases, queryCases, transportCases } from "./installation/procedures";
import { openSite } from "./installation/scene";
import { readCensus, repositoryIn, seed } from "./installation/seed";
import { reportStart } from "./installation/start";

const chosen = process.argv.slice(2);
const isChosen = (group: string, name = "") =>
  chosen.length === 0 || chosen.some((word) => word === group || name.includes(word));

const scratch = temporaryFolder("ralph-bench");
process.env.RALPH_TEST_ROOT = scratch;
const folder = process.env.INSTALLATIONS ?? scratch;
const homes = { small: join(folder, "small"), large: join(folder, "large") };
const servers: TestServer[] = [];

/** Without a worker, so that no run which a case starts takes the processor from the next case. */
async function open(home: string) {
  const server = await startServer({ home, slots: 0 });
  servers.push(server);
  return openSite(server, readCensus(home).subjects, repositoryIn(folder));
}

try {
  const reads = [...queryCases(), ...transportCases()];
  const changes = [...commandCases(), ...mutationCases()];
  await seed(folder);
  printTable(
    ["Installation", ...Object.keys(readCensus(homes.small).counts)],
    Object.entries(homes).map(([size, home]) => [size, ...Object.values(readCensus(home).counts)]),
  );
  if (isChosen("start")) await reportStart(homes);

  const sites = { small: await open(homes.small), large: await open(homes.large) };
  const pages = isChosen("page") ? await pageCases(sites.small) : [];
  const results: Result[] = [];
  // Changes come last, as they make the small installation grow.
  for (const each of [...reads, ...pages, ...changes].filter(({ group, name }) => isChosen(group, name))) {
    for (const role of each.roles) {
      try {
        results.push(await measure(sites, each, role));
      } catch (error) {
        console.error(`The ${each.group} "${each.name}" failed for the ${role}. ${error}`);
        process.exitCode = 1;
      }
    }
  }
  report(results);
  printTable(
    ["Not timed, because", "Procedures and commands"],
    [UNTIMED_MUTATIONS, UNTIMED_COMMANDS].flatMap(Object.entries).map(([reason, names]) => [reason, names.join(", ")]),
  );
  console.log(`Took ${process.uptime().toFixed(0)} s. Load average at the end: ${loadavg()[0]?.toFixed(1)}`);
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(scratch, { recursive: true, force: true });
}
