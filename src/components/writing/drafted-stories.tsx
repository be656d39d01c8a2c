import { StoryTitle } from "@/components/prd/story-summary";
import { Markdown } from "@/components/transcript/markdown";
import { Card } from "@/components/ui/card";
import type { PrdStory } from "@/core/prd/types";

export function DraftedStories({ stories }: { stories: PrdStory[] }) {
  return (
    <Card className="divide-y">
      {stories.map((story) => (
        <div key={story.id} className="wrap-anywhere grid grid-cols-1 gap-1.5 p-4">
          <h3>
            <StoryTitle story={story} />
          </h3>
          {story.description && <Markdown text={story.description} />}
          <ul className="list-disc pl-5 text-muted-foreground">
            {[...new Set(story.acceptanceCriteria)].map((criterion) => (
              <li key={criterion}>{criterion}</li>
            ))}
          </ul>
          {story.dependsOn.length > 0 && (
            <p className="text-muted-foreground text-xs">After {story.dependsOn.join(", ")}</p>
          )}
        </div>
      ))}
    </Card>
  );
}
