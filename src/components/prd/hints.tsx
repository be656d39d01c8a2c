import { Lightbulb } from "lucide-react";
import { hintsFor } from "@/core/prd/hints";
import type { PrdStory } from "@/core/prd/types";

const MAX_SHOWN = 3;

export function Hints({ story }: { story: PrdStory }) {
  return hintsFor(story)
    .slice(0, MAX_SHOWN)
    .map(({ text }) => (
      <p key={text} className="wrap-anywhere flex gap-1.5 text-status-attention text-xs">
        <Lightbulb role="img" aria-label="Hint" className="mt-0.5 size-3 shrink-0" />
        {text}
      </p>
    ));
}
