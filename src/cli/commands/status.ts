import { UserError } from "@/core/errors";
import { connect, type Server } from "../connection/connect";
import { EXIT } from "../exit";
import { findRepository } from "../git/repository";
import { outcomeLines } from "../output/next-steps";
import { runJson, runUrl } from "../output/run-json";
import { headline, runHeader, storyTable } from "../output/run-text";
import { stdout } from "../output/terminal";
import { findProjectId } from "../project/find";
import { pullRequestLines, readPullRequest } from "../run/pull-request";
import { resolveRun } from "../run/resolve-run";

export default async function status(run: string | undefined, { json }: { json?: boolean }) {
  const connecting = connect();
  const wanted = run ?? (await latestRun(connecting));
  const { api, url } = await connecting;
  const id = await resolveRun(api, wanted);
  const detail = await api.run.get.query({ run: id });
  const pullRequest = await readPullRequest({ api }, detail);
  if (json) stdout.json(runJson(detail, url, pullRequest));
  else
    stdout.lines([
      ...runHeader(detail, runUrl(url, detail.run)),
      [],
      headline(detail.run),
      ...storyTable(detail.stories),
      ...outcomeLines(detail),
      ...pullRequestLines(pullRequest),
    ]);
  return EXIT.ok;
}

/** Of this repository; outside one, of any. */
async function latestRun(connecting: Promise<Server>): Promise<string> {
  const [{ api }, repository] = await Promise.all([connecting, findRepository()]);
  const projectId = repository ? await findProjectId(api, repository) : undefined;
  const [latest] = repository && !projectId ? [] : (await api.run.list.query({ projectId, limit: 1 })).runs;
  if (latest) return latest.id;
  const where = repository ? "This repository has" : "There are";
  throw new UserError("not_found", `${where} no runs yet. Start one with \`ralph-fleet run\`.`);
}
