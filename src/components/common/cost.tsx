import { formatCost } from "@/core/format";
import { explainSpend, formatSpend, NO_SPEND, type SpendNotes } from "@/core/money/spend";

/** For lists, where a column of "unknown" would be noise. */
export function Cost({ usd, spend = NO_SPEND }: { usd: number | null; spend?: SpendNotes }) {
  const text = formatSpend(usd, spend);
  if (text !== formatCost(null)) {
    return (
      <span className="tabular-nums" title={explainSpend(spend).join(" ") || undefined}>
        {text}
      </span>
    );
  }
  return (
    <span role="img" aria-label="Cost unknown" title="No cost was reported" className="text-muted-foreground">
      –
    </span>
  );
}
