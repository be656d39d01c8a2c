import { Network } from "lucide-react";
import { Button } from "@/components/ui/button";
import type { PrdStory } from "@/core/prd/types";
import { declaresDependencies } from "@/core/writing/saving";
import { useProposal } from "./use-proposal";

/** Offered for a PRD that would run one story at a time for want of dependencies. */
export function FindParallel({ prdId, stories }: { prdId: string; stories: PrdStory[] }) {
  const proposing = useProposal();
  if (declaresDependencies(stories) || stories.filter(({ passes }) => !passes).length < 2) return null;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 rounded-md bg-muted px-3 py-2">
      <p>No story names a dependency, so they run one at a time.</p>
      <Button
        variant="outline"
        size="sm"
        disabled={proposing.isPending || proposing.isSuccess}
        onClick={() => proposing.mutate({ prdId })}
      >
        <Network />
        Find what can run in parallel
      </Button>
    </div>
  );
}
