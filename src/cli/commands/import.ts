import type { TakeoverView } from "@/core/move-in/describe";
import type { Unused } from "@/core/move-in/takeover";
import { connect, type Server } from "../connection/connect";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { findCommit, findRepository, type Repository } from "../git/repository";
import { isEmpty, takeoverLines, unusedLines } from "../move-in/lines";
import { readCheckout, readConfigFolders } from "../move-in/sources";
import { canAsk, confirm } from "../output/ask";
import { progressOutput, stdout } from "../output/terminal";
import { findProjectId } from "../project/find";
import { projectOf } from "../project/find-or-add";
import { sendCommits } from "../run/send";

interface Flags {
  scope?: "project" | "person";
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

interface Share {
  scope: "project" | "person";
  title: string;
  view: TakeoverView;
  apply(): Promise<{ failures: Unused[] }>;
}

async function ofRepository(server: Server, repository: Repository): Promise<Share[]> {
  const { root } = repository;
  const { recording, unreadable } = await readCheckout(root);
  if (recording.paths.length === 0) return [];
  const projectId = await projectOf(server, repository);
  const { digest, ...view } = await server.api.moveIn.preview.query({ projectId, checkout: recording });
  async function apply() {
    const base = await sendCommits(server, projectId, { root, head: await findCommit(root, "HEAD") });
    return server.api.moveIn.accept.mutate({ projectId, checkout: { ...recording, base }, digest });
  }
  return [
    { scope: "project", title: "This repository", view: { ...view, unused: [...unreadable, ...view.unused] }, apply },
  ];
}

async function ofPerson({ api }: Server, repository: Repository | null): Promise<Share[]> {
  const { recording: folders, unreadable } = await readConfigFolders();
  if (folders.paths.length === 0) return [];
  const input = { folders, into: (repository && (await findProjectId(api, repository))) ?? undefined };
  const { isForEveryProject, ...view } = await api.moveIn.previewOwn.query(input);
  const title = `Your own files (workflows and templates for ${isForEveryProject ? "every project" : "this project"})`;
  const apply = () => api.moveIn.acceptOwn.mutate(input);
  return [{ scope: "person", title, view: { ...view, unused: [...unreadable, ...view.unused] }, apply }];
}

export default async function importFiles({ scope, yes, dryRun, json }: Flags) {
  const output = progressOutput({ json });
  const repository = await findRepository();
  if (scope === "project" && !repository) throw badInput("This folder is in no git repository.");
  const server = await connect();
  const shares = [
    ...(repository && scope !== "person" ? await ofRepository(server, repository) : []),
    ...(scope === "project" ? [] : await ofPerson(server, repository)),
  ].filter(({ view }) => !isEmpty(view));
  for (const { title, view } of shares) output.lines(takeoverLines(title, view));

  const useful = dryRun ? [] : shares.filter(({ view }) => view.commands.length + view.others.length > 0);
  if (useful.length > 0 && !yes && !canAsk()) throw badInput("Nothing was taken over. Pass --yes to accept this.");
  const isAccepted = useful.length > 0 && (yes || (await confirm("Take this over?")));
  const failures: Unused[] = [];
  if (isAccepted) for (const { apply } of useful) failures.push(...(await apply()).failures);

  if (failures.length > 0) output.lines([["All was taken over but this:"], ...unusedLines(failures)]);
  else if (isAccepted) output.line("Taken over. The files themselves are as they were.");
  else output.line(shares.length === 0 ? "There are no files of another Ralph tool here." : "Nothing was taken over.");
  if (json)
    stdout.json({
      imported: isAccepted,
      ...Object.fromEntries(shares.map((each) => [each.scope, each.view])),
      failures,
    });
  return failures.length > 0 || (useful.length > 0 && !isAccepted) ? EXIT.notCompleted : EXIT.ok;
}
