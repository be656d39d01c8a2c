import { UserError } from "@/core/errors";
import { repositoryPage } from "@/core/forge/address";
import { storyPath } from "@/core/page-paths";
import { code } from "@/core/prd/export";
import { listSome } from "@/core/text";
import { type Issue, issueBacklog, issueNumberOf, matches } from "@/core/tracker/issues";
import type { IssueQuery } from "@/core/tracker/query";
import type { ForgeConnection } from "../../forge/connection";
import { nullIf } from "../../forge/transport";
import { toReading } from "../reading";
import type { Tracker } from "../tracker";
import { type IssueApi, issueApi } from "./api";
import { findLabelledByWriters } from "./labellings";

/** A forge's filter wants all of several labels, so each is asked for alone. */
export async function findIssues(api: IssueApi, query: IssueQuery): Promise<Issue[]> {
  const { labels, milestone, numbers } = query;
  const found = new Map<number, Issue>();
  for (const number of numbers) {
    const issue = await api.get(number).catch(nullIf(404, 410));
    if (!issue) throw new UserError("bad_input", `There is no issue ${number}.`);
    found.set(number, issue);
  }
  for (const label of numbers.length > 0 ? [] : labels.length > 0 ? labels : [undefined]) {
    for (const issue of await api.listOpen({ label, milestone })) found.set(issue.number, issue);
  }
  return [...found.values()].filter((issue) => matches(query, issue));
}

/** An issue stays open: it is done when a person merges the branch. */
export function issueTracker(
  connection: ForgeConnection,
  query: IssueQuery,
  publicUrl: string,
): Tracker & { place: string } {
  const place = repositoryPage(connection);
  return {
    place,
    async read() {
      const api = await issueApi(connection);
      const found = await findIssues(api, query);
      const kept = query.labelledByWriters ? await findLabelledByWriters(connection, api, found, query.labels) : found;
      const left = found.filter((issue) => !kept.includes(issue)).map(({ number }) => `#${number}`);
      const notices =
        left.length > 0 ? [`Left out, as nobody with write access put the label on: ${listSome(left)}.`] : [];
      return toReading(query, place, { ...issueBacklog(kept), notices });
    },
    async tell(storyId, news) {
      if (news.type !== "done" || news.commit === null) return;
      const { runId, branch, commit, isVerified } = news;
      const api = await issueApi(connection);
      const number = issueNumberOf(storyId);
      // The answer to an earlier try may have been lost.
      const marker = `<!-- ralph-fleet ${runId} ${commit} -->`;
      if ((await api.listComments(number)).some((body) => body.includes(marker))) return;
      const proof = isVerified ? "It passed the checks." : "It is unverified.";
      const link = `[The story and its evidence](${publicUrl}${storyPath(runId, storyId)})`;
      await api.comment(number, `Landed on ${code(branch)} as ${commit}. ${proof} ${link}\n\n${marker}`);
    },
  };
}
