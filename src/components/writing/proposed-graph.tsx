import { lazy, Suspense, useMemo, useState } from "react";
import { LoadingState } from "@/components/common/states";
import type { PrdStory } from "@/core/prd/types";

const StoryGraph = lazy(() => import("@/components/run/story-graph"));

export function ProposedGraph({ stories }: { stories: PrdStory[] }) {
  const [selected, setSelected] = useState<string | null>(null);
  const nodes = useMemo(
    () =>
      stories.map(({ id: key, title, dependsOn, passes }) => {
        return { key, title, dependsOn, status: passes ? "done" : "pending", proof: null } as const;
      }),
    [stories],
  );
  return (
    <div className="flex h-80 flex-col overflow-hidden rounded-lg border">
      <Suspense fallback={<LoadingState className="flex-1" />}>
        <StoryGraph stories={nodes} selectedKey={selected} onSelect={setSelected} />
      </Suspense>
    </div>
  );
}
