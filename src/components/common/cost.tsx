import { formatCost } from "@/core/format";

/** For lists, where a column of "unknown" would be noise. */
export function Cost({ usd }: { usd: number | null }) {
  if (usd !== null) return <span className="tabular-nums">{formatCost(usd)}</span>;
  return (
    <span role="img" aria-label="Cost unknown" title="No cost was reported" className="text-muted-foreground">
      –
    </span>
  );
}
