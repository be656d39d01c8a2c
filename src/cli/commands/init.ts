import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { PROJECT_FILE } from "@/core/config/project-file-name";
import { STARTER_PROMPT, STARTER_PROMPT_PATH, starterPrd, starterProjectFile } from "@/core/config/starter-files";
import { proposeChecks } from "@/core/proof/propose";
import { readIfPresent } from "@/node/files";
import { compareFile } from "../config/project-file";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { openRepository } from "../git/repository";
import { stdout } from "../output/terminal";
import { projectOf } from "../project/find-or-add";
import { hasFilesOfOtherTools } from "../run/other-tools";
import { searchPrd } from "../run/prds";

/** A link of that name is replaced, not followed. */
function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, text);
  stdout.line(`Wrote ${relative(process.cwd(), path)}`);
}

export default async function init({ force }: { force?: boolean }) {
  const repository = await openRepository();
  const { root } = repository;
  const taken = [PROJECT_FILE, STARTER_PROMPT_PATH].find((path) =>
    lstatSync(join(root, path), { throwIfNoEntry: false }),
  );
  if (taken && !force) throw badInput(`${taken} exists. Pass --force to write it anew; a PRD is never replaced.`);
  const server = await connect();
  const projectId = await projectOf(server, repository);
  const proposal = await proposeChecks(new Set(readdirSync(root)), async (path) => readIfPresent(join(root, path)));
  // It refuses to choose among several, and then there is no need for another.
  const prd = await searchPrd(root).catch(() => root);

  write(join(root, PROJECT_FILE), starterProjectFile(proposal));
  write(join(root, STARTER_PROMPT_PATH), STARTER_PROMPT);
  if (prd === null || !existsSync(prd)) write(prd ?? join(root, "prd.json"), starterPrd(basename(repository.path)));

  const { names, isUnconfigured, mayAccept, accept } = await compareFile(server.api, projectId, root);
  if (isUnconfigured && mayAccept) await accept();
  else if (names.length > 0) {
    stdout.line(`The project keeps its settings until \`ralph-fleet config accept\` changes ${names.join(", ")}.`);
  }
  const checks = proposal.checks.map(({ command }) => command).join(", ");
  stdout.line(
    checks ? `Checks: ${checks}` : `No checks were found. Without any in ${PROJECT_FILE}, stories are unverified.`,
  );
  if (hasFilesOfOtherTools(root))
    stdout.line("Another Ralph tool has been used here. `ralph-fleet import` takes over its files.");
  stdout.lines([
    [],
    ["Next:"],
    ['  ralph-fleet story add -t "What to build" -a "How to tell that it works"'],
    ["  ralph-fleet run"],
  ]);
  return EXIT.ok;
}
