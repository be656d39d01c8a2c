import { type CheckResult, hasPassed } from "../checks";
import type { RunState, StoryState, Verdict } from "../engine/state";
import { pluralise } from "../format";
import { formatSpend } from "../money/spend";
import { runPath, storyPath } from "../page-paths";
import { byteLength, takeWithin, unixLines } from "../text";
import { inertMarkdown } from "./inert-text";

const [START, END] = ["<!-- ralph-fleet -->", "<!-- /ralph-fleet -->"];
/** GitHub takes 65,536 characters, and people add their own. */
const MAX_BYTES = 50_000;
/** More rows than this would not fit. */
export const MAX_LISTED_STORIES = 400;

export interface StoryEvidence {
  /** Those that its commit went through. */
  checks: Pick<CheckResult, "name" | "outcome">[];
  verdicts: Verdict[];
}

export interface Described {
  run: RunState;
  publicUrl: string;
  evidence: Map<string, StoryEvidence>;
  /** Takes the run's secrets out of a text, before that is cut or escaped. */
  redact(text: string): string;
}

const words = (status: string) => status.replaceAll("_", " ");
const inert = ({ redact }: Described, text: string) => inertMarkdown(redact(text));

function storyLink(facts: Described, { key }: StoryState): string {
  const address = facts.publicUrl + storyPath(facts.run.id, key).replaceAll("(", "%28").replaceAll(")", "%29");
  return `[${inert(facts, key)}](${address})`;
}

function storyRow(facts: Described, story: StoryState): string {
  const { key, status, proof, detail, commit, definition } = story;
  const checks = (facts.evidence.get(key)?.checks ?? []).map(
    (check) => `${hasPassed(check) ? "✓" : "✗"} ${inert(facts, check.name)}`,
  );
  const evidence = [commit?.slice(0, 10), ...checks, detail && inert(facts, detail)].filter(Boolean).join(" · ");
  const cost = story.iterations > 0 ? formatSpend(story.costUsd, story.spend) : "";
  const state = proof === "unverified" ? "done, unverified" : words(status);
  return `| ${storyLink(facts, story)} ${inert(facts, definition.title)} | ${state} | ${evidence} | ${cost} |`;
}

function verdictLines(facts: Described, story: StoryState): string[] {
  return (facts.evidence.get(story.key)?.verdicts ?? []).map(
    ({ met, criterion, evidence }) =>
      `- ${storyLink(facts, story)} ${met ? "✓" : "✗"} ${inert(facts, criterion)}: ${inert(facts, evidence)}`,
  );
}

/** Our part of a pull request's text. */
export function describePullRequest(facts: Described): string {
  const { run, publicUrl } = facts;
  const done = run.stories.filter(({ status }) => status === "done").length;
  const figures = [
    `${done} of ${pluralise(run.stories.length, "story")} done`,
    pluralise(run.iterations, "iteration"),
    `cost ${formatSpend(run.costUsd, run.spend)}`,
  ];
  const listed = run.stories.slice(0, MAX_LISTED_STORIES);
  const rows = takeWithin(
    listed.map((story) => storyRow(facts, story)),
    MAX_BYTES,
  );
  const verdicts = takeWithin(
    listed.flatMap((story) => verdictLines(facts, story)),
    MAX_BYTES - byteLength(rows.join("\n")),
  );
  const left = run.stories.length - rows.length;
  return [
    `[This run in Ralph Fleet](${publicUrl}${runPath(run.id)}): **${words(run.status)}** · ${figures.join(" · ")}`,
    run.reason && `Why: ${inert(facts, run.reason.text)}`,
    ["| Story | State | Evidence | Cost |", "| --- | --- | --- | --- |", ...rows].join("\n"),
    left > 0 && `The run's page has ${pluralise(left, "more story", "more stories")}.`,
    verdicts.length > 0 &&
      `<details><summary>What the reviewing agent found</summary>\n\n${verdicts.join("\n")}\n\n</details>`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The text with our part replaced, or added at its end. What people wrote around it stays. Null: it is up to date. */
export function withOwnPart(body: string, own: string): string | null {
  const text = unixLines(body);
  const part = `${START}\n\n${own}\n\n${END}`;
  const end = text.lastIndexOf(END);
  const start = end < 0 ? -1 : text.lastIndexOf(START, end);
  if (start < 0) return [text.trimEnd(), part].filter(Boolean).join("\n\n");
  const next = text.slice(0, start) + part + text.slice(end + END.length);
  return next === text ? null : next;
}
