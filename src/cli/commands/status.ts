import { EXIT } from "../exit";
import { jobRows } from "../output/live-view";
import { outcomeLines } from "../output/next-steps";
import { runJson, runUrl } from "../output/run-json";
import { headline, runHeader, storyTable } from "../output/run-text";
import { stdout } from "../output/terminal";
import { openRun } from "../run/open-run";
import { pullRequestLines, readPullRequest } from "../run/pull-request";

export default async function status(run: string | undefined, { json }: { json?: boolean }) {
  const { server, detail } = await openRun(run);
  const { api, url } = server;
  const pullRequest = await readPullRequest({ api }, detail);
  if (json) stdout.json(runJson(detail, url, pullRequest));
  else
    stdout.lines([
      ...runHeader(detail, runUrl(url, detail.run)),
      [],
      headline(detail.run),
      ...storyTable(detail.stories),
      ...(detail.run.jobs.length > 0 ? [["Now:"], ...jobRows(detail)] : []),
      ...outcomeLines(detail),
      ...pullRequestLines(pullRequest),
    ]);
  return EXIT.ok;
}
