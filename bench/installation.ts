// Every page, procedure and command, on a small installation and on a large one. docs/benchmarks.md has the method.
//
// Arguments choose kinds of cases, or single ones by part of their names.
// INSTALLATIONS names a folder in which the two are kept for the next time. SAMPLES sets how many each case gets.
import { join } from "node:path";
import { startServer, type TestServer } from "../tests/support";
import { inScratch } from "./harness";
import { commandCases, UNTIMED_COMMANDS } from "./installation/commands";
import { measure, printResults, printTable, type Result } from "./installation/measure";
import { UNTIMED_MUTATIONS } from "./installation/mutations";
import { pageCases } from "./installation/pages";
import { mutationCases, queryCases, transportCases } from "./installation/procedures";
import { fail, openSite } from "./installation/scene";
import { readCensus, repositoryIn, seed } from "./installation/seed";
import { reportStart } from "./installation/start";

const KINDS = ["start", "query", "page", "html", "rest", "mcp", "command", "mutation"];
const chosen = process.argv.slice(2);
const isChosen = (group: string, name = "") =>
  chosen.length === 0 || chosen.some((word) => (KINDS.includes(word) ? word === group : name.includes(word)));

const servers: TestServer[] = [];

/** Without a worker, so that no run which a case starts takes the processor from the next case. */
async function open(home: string, repository: string) {
  const server = await startServer({ home, slots: 0 });
  servers.push(server);
  return openSite(server, readCensus(home).subjects, repository);
}

async function benchmark(folder: string): Promise<void> {
  const reads = [...queryCases(), ...transportCases()];
  const changes = [...commandCases(), ...mutationCases()];
  const homes = { small: join(folder, "small"), large: join(folder, "large") };
  await seed(folder);
  console.log(`Seeded after ${process.uptime().toFixed(0)} s.\n`);
  printTable(
    ["Installation", ...Object.keys(readCensus(homes.small).counts)],
    Object.entries(homes).map(([size, home]) => [size, ...Object.values(readCensus(home).counts)]),
  );
  if (isChosen("start")) await reportStart(homes);

  const repository = repositoryIn(folder);
  const sites = { small: await open(homes.small, repository), large: await open(homes.large, repository) };
  const pages = isChosen("page") || isChosen("html") ? await pageCases(sites.small) : [];
  const results: Result[] = [];
  // Changes come last, as they make the small installation grow.
  for (const each of [...reads, ...pages, ...changes].filter(({ group, name }) => isChosen(group, name))) {
    for (const role of each.roles) {
      try {
        const result = await measure(sites, each, role);
        results.push(result);
        const p95s = [result.small, result.large].map(({ p95 }) => p95.toFixed(1)).join(" and ");
        console.error(`${each.group} ${each.name}, ${role}: ${p95s} ms`);
      } catch (error) {
        fail(`The ${each.group} "${each.name}" failed for the ${role}. ${error}`);
      }
    }
  }
  printResults(results);
  printTable(
    ["Not timed, because", "Procedures and commands"],
    [UNTIMED_MUTATIONS, UNTIMED_COMMANDS].flatMap(Object.entries).map(([reason, names]) => [reason, names.join(", ")]),
  );
  console.log(`Took ${process.uptime().toFixed(0)} s.`);
}

await inScratch((scratch) =>
  benchmark(process.env.INSTALLATIONS ?? scratch).finally(() => Promise.all(servers.map((server) => server.stop()))),
);
