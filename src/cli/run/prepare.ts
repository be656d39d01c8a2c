import { hostname } from "node:os";
import { basename } from "node:path";
import { pluralise } from "@/core/format";
import { proposeBranch } from "@/core/run-branch";
import type { StartRunInput } from "@/protocol/inputs";
import { connect, type Server } from "../connection/connect";
import { badInput } from "../failures";
import { hubOf, pushCommits } from "../git/hub";
import { findCommit, openRepository, readBranches, uncommittedPaths } from "../git/repository";
import type { RunFlags } from "../program/run-flags";
import { loadPrds } from "./prds";
import { readSettings } from "./settings";
import { readVariables } from "./variables";

export interface PreparedRun {
  server: Server;
  root: string;
  input: StartRunInput;
  notices: string[];
}

/** Checks all that can be checked here, and only then finds a server and sends it the commits. */
export async function prepareRun(flags: RunFlags): Promise<PreparedRun> {
  const variables = readVariables(flags.env);
  const settings = await readSettings(flags);
  const { root, path } = await openRepository();
  // A large working tree takes git a while, and only the notice waits for it.
  const changes = uncommittedPaths(root).catch(() => []);
  const [base, { branches, defaultBranch }, prds] = await Promise.all([
    findCommit(root, "HEAD"),
    readBranches(root),
    loadPrds(root, flags.prd ?? []),
  ]);
  if (!base)
    throw badInput(
      "This repository has no commits yet. Make one first; it may be empty: git commit --allow-empty -m Start",
    );
  const { branch } = proposeBranch({ branch: flags.branch, name: flags.name, prd: prds[0].prd, defaultBranch });
  const own = branches.get(branch)?.commit;

  const server = await connect(settings.parallel ?? undefined);
  const name = basename(path).replace(/(.)\.git$/, "$1");
  const project = await server.api.project.ensure.mutate({ name, path, host: hostname(), defaultBranch });
  await pushCommits(root, hubOf(server, project.id), own ? [base, own] : [base]);

  const files = prds.map(({ file }) => file);
  const [stories, labels] = [flags.story ?? [], flags.label ?? []];
  const left = (await changes).filter((changed) => !files.some((file) => file.path === changed));
  return {
    server,
    root,
    notices: left.length > 0 ? [uncommittedNotice(left)] : [],
    input: {
      projectId: project.id,
      prds: files,
      base,
      branches: own ? { [branch]: own } : {},
      name: flags.name,
      branch: flags.branch,
      select: stories.length + labels.length > 0 ? { stories, labels } : undefined,
      settings,
      variables,
      once: flags.once ?? false,
    },
  };
}

function uncommittedNotice(paths: string[]): string {
  const shown = paths.slice(0, 3).join(", ");
  const more = paths.length > 3 ? ` and ${pluralise(paths.length - 3, "other")}` : "";
  return `The run starts from HEAD. Your uncommitted changes stay behind: ${shown}${more}.`;
}
