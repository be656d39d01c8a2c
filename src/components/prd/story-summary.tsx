import { Badge } from "@/components/ui/badge";
import { pluralise } from "@/core/format";
import type { PrdStory } from "@/core/prd/types";
import { listSome } from "@/core/text";
import { Hints } from "./hints";

/** What stands below a story's title in a list. */
export function StoryFacts({ story }: { story: PrdStory }) {
  const { acceptanceCriteria, priority, dependsOn, checks, labels } = story;
  const facts = [
    acceptanceCriteria.length > 0 && pluralise(acceptanceCriteria.length, "criterion", "criteria"),
    checks.length > 0 && pluralise(checks.length, "check"),
    `priority ${priority}`,
    dependsOn.length > 0 && `after ${listSome(dependsOn, 3)}`,
  ];
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted-foreground text-xs">
        <span className="wrap-anywhere">{facts.filter(Boolean).join(" · ")}</span>
        {labels.map((label) => (
          <Badge key={label} className="block max-w-40 truncate leading-5">
            {label}
          </Badge>
        ))}
      </div>
      <Hints story={story} />
    </>
  );
}

export function StoryTitle({ story }: { story: PrdStory }) {
  return (
    <span className="wrap-anywhere">
      <span className="mr-1 font-mono text-muted-foreground text-xs">{story.id}</span>{" "}
      <span className="font-medium">{story.title}</span>
    </span>
  );
}
