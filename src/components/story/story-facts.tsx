import Link from "next/link";
import { CopyButton } from "@/components/common/copy";
import { Cost } from "@/components/common/cost";
import { Fact } from "@/components/common/fact";
import { StoryStatusIcon } from "@/components/common/status";
import { useRun } from "@/components/run/run-context";
import { Badge } from "@/components/ui/badge";
import { formatCost } from "@/core/format";
import { isNearLimit } from "@/core/money/spend";
import { storyPath } from "@/core/page-paths";
import type { StoryView } from "@/protocol/views";
import type { JobEvidence } from "@/server/evidence/job-evidence";
import { describeTokens } from "./describe-tokens";
import { StoryTime } from "./story-time";

const MAX_RELATED = 20;

export function StoryFacts({ story, jobs }: { story: StoryView; jobs: JobEvidence[] }) {
  const { stories, settings } = useRun();
  const tokens = describeTokens(jobs.map(({ iteration }) => iteration?.usage));
  const needed = new Set(story.dependsOn);
  return (
    <dl className="grid grid-cols-2 content-start gap-4">
      <Fact label="Iterations">{story.iterations}</Fact>
      <Fact label="Time">
        <StoryTime story={story} otherwise="–" />
      </Fact>
      <Fact label="Cost">
        <Cost usd={story.costUsd} spend={story.spend} />
        {settings.maxStoryCostUsd !== null && (
          <span
            className={
              isNearLimit(story.costUsd, settings.maxStoryCostUsd) ? "text-status-attention" : "text-muted-foreground"
            }
          >
            {" "}
            / {formatCost(settings.maxStoryCostUsd)}
          </span>
        )}
      </Fact>
      {story.commit && (
        <Fact label="Commit">
          <span className="flex h-5 items-center gap-0.5 font-mono text-xs">
            {story.commit.slice(0, 8)}
            <CopyButton text={story.commit} label="Copy the commit id" />
          </span>
        </Fact>
      )}
      {tokens && (
        <Fact label="Tokens" className="col-span-2">
          {tokens}
        </Fact>
      )}
      {story.prdPath && (
        <Fact label="PRD" className="col-span-2">
          <span className="wrap-anywhere font-mono text-xs">{story.prdPath}</span>
        </Fact>
      )}
      {story.labels.length > 0 && (
        <Fact label="Labels" className="col-span-2">
          <span className="flex flex-wrap gap-1 overflow-hidden">
            {[...new Set(story.labels)].map((label) => (
              <Badge key={label}>{label}</Badge>
            ))}
          </span>
        </Fact>
      )}
      <Related label="Needs" stories={stories.filter(({ key }) => needed.has(key))} />
      <Related label="Needed by" stories={stories.filter(({ dependsOn }) => dependsOn.includes(story.key))} />
    </dl>
  );
}

function Related({ label, stories }: { label: string; stories: StoryView[] }) {
  const { run } = useRun();
  if (stories.length === 0) return null;
  return (
    <Fact label={label} className="col-span-2">
      {stories.slice(0, MAX_RELATED).map(({ key, title, status, proof }) => (
        <Link key={key} href={storyPath(run.id, key)} prefetch={false} className="group flex items-center gap-2 py-1">
          <StoryStatusIcon status={status} proof={proof} className="size-3.5" />
          <span className="max-w-1/2 shrink-0 truncate font-mono text-muted-foreground text-xs">{key}</span>
          <span className="truncate group-hover:underline">{title}</span>
        </Link>
      ))}
      {stories.length > MAX_RELATED && <p className="text-muted-foreground">and {stories.length - MAX_RELATED} more</p>}
    </Fact>
  );
}
