import { useEffect } from "react";
import { Section } from "@/components/common/section";
import { Changes } from "@/components/diff/changes";
import { useRun } from "@/components/run/run-context";
import { Markdown } from "@/components/transcript/markdown";
import type { StoryView } from "@/protocol/views";
import { Attempts } from "./attempts";
import { CheckResults } from "./check-results";
import { Criteria } from "./criteria";
import type { StoryEvidence } from "./use-evidence";

function whoVouches({ status, proof }: StoryView, isReviewed: boolean): string {
  if (isReviewed) return "A reviewing agent gave these verdicts.";
  if (status !== "done") return "The present work has not been reviewed.";
  return proof === "verified"
    ? "Not reviewed one by one: only the checks vouch for this story."
    : "Neither a review nor a check of this run vouches for this story.";
}

export function StorySections({ story, evidence }: { story: StoryView; evidence: StoryEvidence }) {
  const { run } = useRun();
  const { definition, criteria, notes } = evidence;
  const jobs = evidence.jobs.filter(({ startedAt, status }) => startedAt !== null || status === "queued");
  // Verdicts speak of the work that the reviewer saw, so a later iteration voids them.
  const verdicts = jobs.findLast(({ iteration }) => iteration)?.iteration?.verdicts ?? null;
  const checked = jobs.filter(({ checks }) => checks.length > 0);
  const checksJob =
    story.status === "done" ? checked.findLast(({ commit }) => commit === story.commit) : checked.at(-1);
  const change = story.commit ? { to: story.commit } : story.work && { from: story.work.base, to: story.work.commit };

  // The browser looked for the anchor before the story had arrived.
  useEffect(() => {
    if (location.hash === "#changes") document.getElementById("changes")?.scrollIntoView();
  }, []);

  return (
    <div className="grid min-w-0 grid-cols-1 content-start gap-7">
      {(definition.description || definition.notes) && (
        <div className="max-w-3xl">
          <Markdown text={[definition.description, definition.notes].filter(Boolean).join("\n\n")} />
        </div>
      )}
      {notes.length > 0 && (
        <Section title="Notes for the agent">
          <div className="rounded-lg border bg-sidebar px-3 py-2.5">
            <Markdown text={notes.join("\n\n---\n\n")} />
          </div>
        </Section>
      )}
      <Section title="Criteria" description={whoVouches(story, verdicts !== null)}>
        <Criteria criteria={criteria} verdicts={verdicts} />
      </Section>
      {checksJob && (
        <Section
          title="Checks"
          description={story.status === "done" ? "On the commit that landed." : "The latest round."}
        >
          <CheckResults key={checksJob.id} job={checksJob} />
        </Section>
      )}
      {jobs.length > 0 && (
        <Section title="Attempts">
          <Attempts jobs={jobs} />
        </Section>
      )}
      {change && (
        <div id="changes" className="scroll-mt-16">
          <Section title="Changes" description={story.commit ? "As they landed." : "They have not landed."}>
            <Changes runId={run.id} storyKey={story.key} {...change} />
          </Section>
        </div>
      )}
    </div>
  );
}
