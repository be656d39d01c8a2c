import { Notice } from "@/components/common/section";
import { StoryTitle } from "@/components/prd/story-summary";
import { Card } from "@/components/ui/card";
import { formatDuration, pluralise } from "@/core/format";
import { listSome } from "@/core/text";
import { findSharedFiles } from "@/core/writing/parallel";
import type { Proposal } from "@/core/writing/proposal";
import { declaresDependencies } from "@/core/writing/saving";
import { ProposedGraph } from "./proposed-graph";
import type { Review } from "./use-draft";

type Saving = NonNullable<Review["saving"]>;

function headline({ rounds, roundsBefore }: Saving): string {
  const percent = Math.round(100 * (1 - rounds.length / roundsBefore));
  if (!percent) return "No time would be saved";
  return percent > 0 ? `About ${percent}% less time` : `About ${-percent}% more time`;
}

function explain({ rounds, roundsBefore, parallel, storyMs }: Saving): string {
  const counted = `${pluralise(rounds.length, "round")} in place of ${roundsBefore}, with up to ${parallel} at a time`;
  const time = (count: number) => formatDuration(Math.ceil(((storyMs ?? 0) * count) / 1000) * 1000);
  const paced = ` At this project's usual pace that is ${time(rounds.length)} in place of ${time(roundsBefore)}.`;
  return `${counted}, if each story takes as long.${storyMs === null ? "" : paced}`;
}

export function ParallelProposal({ proposal, saving }: { proposal: Proposal & { kind: "parallel" }; saving: Saving }) {
  const { stories, findings } = proposal;
  const shared = findSharedFiles(saving.rounds, findings).map(({ path, ids }) => `${path} (${ids.join(", ")})`);
  const findingOf = new Map(findings.map((finding) => [finding.id, finding]));
  return (
    <>
      <div>
        <h2 className="font-semibold text-lg">{headline(saving)}</h2>
        <p className="text-muted-foreground">{explain(saving)}</p>
      </div>
      {!declaresDependencies(stories) && (
        <Notice warning>
          No story needs another. A PRD without dependencies runs in its order, so set how many stories run at a time
          when you start it.
        </Notice>
      )}
      {shared.length > 0 && <Notice>Changed side by side, so there may be a conflict: {listSome(shared)}.</Notice>}
      <ProposedGraph stories={stories} />
      <Card className="divide-y">
        {stories
          .filter(({ passes }) => !passes)
          .map((story) => (
            <div key={story.id} className="wrap-anywhere grid gap-0.5 px-4 py-3">
              <h3>
                <StoryTitle story={story} />
              </h3>
              <p>
                {story.dependsOn.length > 0 ? `After ${story.dependsOn.join(", ")}.` : "Starts at once."}{" "}
                {findingOf.get(story.id)?.why}
              </p>
              <p className="font-mono text-muted-foreground text-xs">{findingOf.get(story.id)?.files.join(", ")}</p>
            </div>
          ))}
      </Card>
    </>
  );
}
