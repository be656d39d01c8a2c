import { join } from "node:path";
import { PROJECT_FILE } from "@/core/config/project-file-name";
import { pluralise } from "@/core/format";
import type { Prd } from "@/core/prd/types";
import { proposeBranch } from "@/core/run-branch";
import type { TrackerQuery } from "@/core/tracker/query";
import type { StartRunInput } from "@/protocol/inputs";
import { connect, type Server } from "../connection/connect";
import { badInput } from "../failures";
import { findCommit, openRepository, readBranches, uncommittedPaths } from "../git/repository";
import type { RunFlags } from "../program/run-flags";
import { withEnvironment } from "./environment-layer";
import { readSecretFiles } from "./files";
import { type LoadedPrd, loadPrds, prdOfProject } from "./prds";
import { sendRepository } from "./send";
import { readSettings } from "./settings";
import { readVariables } from "./variables";

const SHA1_CHARS = 40;

export interface PreparedRun {
  server: Server;
  root: string;
  input: StartRunInput;
  notices: string[];
}

interface Work {
  prds: LoadedPrd[];
  stored?: { prdId: string }[];
  tracker?: TrackerQuery;
  /** What the branch is named after. */
  prd: Pick<Prd, "name" | "branchName">;
  choice: StartRunInput["workflow"];
}

/** The PRDs to work through, or the request for a workflow that takes none. */
async function readWork(root: string, flags: RunFlags, request: string | undefined): Promise<Work> {
  const { chosen } = flags;
  const namesTracker = flags.tracker ?? flags.epic ?? flags.epics ?? flags.milestone ?? flags.issue;
  const tracked = namesTracker ? (await import("./tracker")).readTracker(flags) : null;
  if (chosen && !chosen.workflow.routes) {
    if (tracked) throw badInput(`The workflow ${chosen.workflow.id} takes no stories from a tracker.`);
    return { prds: [], ...(await (await import("./request")).prepareRequest(root, chosen, request, flags)) };
  }
  const lead = `The workflow "${chosen?.workflow.id ?? "prd"}" takes no`;
  if (request !== undefined) throw badInput(`${lead} request. To name a PRD, write --prd ${request}.`);
  if (flags.file) throw badInput(`${lead} request from --file. Did you mean --prd, or --secret-file?`);
  if (flags.step) throw badInput(`${lead} --step.`);
  if (flags.storedPrd && (tracked || flags.prd)) throw badInput("--stored-prd goes with neither --prd nor a tracker.");
  if (tracked) return { prds: [], ...tracked, choice: chosen?.choice };
  if (flags.storedPrd) {
    const { prdId, ...prd } = await (await import("./stored-prd")).findStoredPrd(
      flags.storedPrd,
      flags.parallel ?? undefined,
    );
    return { prds: [], stored: [{ prdId }], prd, choice: chosen?.choice };
  }
  const prds = await loadPrds(root, flags.prd ?? [], { asksLater: true });
  return { prds, prd: prds[0].prd, choice: chosen?.choice };
}

/** Checks all that can be checked here, and only then finds a server and sends it the commits. */
export async function prepareRun(flags: RunFlags, request?: string): Promise<PreparedRun> {
  const variables = readVariables(flags.env);
  const { settings, fromEnvironment } = await withEnvironment(await readSettings(flags));
  const { root, path } = await openRepository();
  // A large working tree takes git a while, and only the notice waits for it.
  const changes = uncommittedPaths(root).catch(() => []);
  const [head, { branches, defaultBranch }, { prds, prd, choice, stored, tracker }, secretFiles] = await Promise.all([
    findCommit(root, "HEAD"),
    readBranches(root),
    readWork(root, flags, request),
    readSecretFiles(root, flags.secretFile),
  ]);
  if (head && head.length !== SHA1_CHARS)
    throw badInput("This repository uses SHA-256. Ralph Fleet works only with SHA-1.");
  const { branch } = proposeBranch({ branch: flags.branch, name: flags.name, prd, defaultBranch });
  const own = branches.get(branch)?.commit;

  const server = await connect(settings.parallel ?? undefined);
  const sent = await sendRepository(server, { root, path, defaultBranch, head, own });

  const files = prds.map(({ file }) => file);
  if (files[0] && !flags.prd && !process.env.RALPH_FLEET_PRD_PATH) {
    const named = await prdOfProject(server.api, sent.projectId, root);
    if (named && named !== join(root, files[0].path)) return prepareRun({ ...flags, prd: [named] }, request);
  }
  // A tracker has chosen by the labels already.
  const [stories, labels] = [flags.story ?? [], tracker ? [] : (flags.label ?? [])];
  const readFromDisk = [PROJECT_FILE, ".ralph-fleet/", ...[...files, ...secretFiles].map((file) => file.path)];
  const left = (await changes).filter(
    (changed) => !readFromDisk.includes(changed) && !(tracker?.kind === "beads" && changed.startsWith(".beads/")),
  );
  return {
    server,
    root,
    notices: left.length > 0 ? [uncommittedNotice(left)] : [],
    input: {
      ...sent,
      prds: tracker ? [{ tracker }] : (stored ?? files),
      workflow: choice,
      branches: own ? { [branch]: own } : {},
      name: flags.name,
      branch: flags.branch,
      select: stories.length + labels.length > 0 ? { stories, labels } : undefined,
      settings,
      fromEnvironment,
      variables,
      files: secretFiles,
      once: flags.once ?? false,
    },
  };
}

function uncommittedNotice(paths: string[]): string {
  const shown = paths.slice(0, 3).join(", ");
  const more = paths.length > 3 ? ` and ${pluralise(paths.length - 3, "other")}` : "";
  return `The run starts from HEAD. Your uncommitted changes stay behind: ${shown}${more}.`;
}
