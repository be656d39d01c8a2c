import { CircleCheck, TriangleAlert } from "lucide-react";
import { BILLING_LABELS } from "@/core/profiles/route";
import { cn } from "@/lib/utils";
import type { Bill } from "@/server/profile/bill";

export function describeBill({ billing, payer }: NonNullable<Bill>): string {
  return billing === "none" ? "No key is known, so its cost is too" : `${BILLING_LABELS[billing]}: ${payer}`;
}

/** What a run of the reader's would bill. */
export function BillLine({ bill, className }: { bill: Bill; className?: string }) {
  const Icon = bill ? CircleCheck : TriangleAlert;
  return (
    <p className={cn("flex gap-1.5 text-muted-foreground", className)}>
      <Icon className={cn("mt-[3px] size-3.5 shrink-0", bill ? "text-status-success" : "text-status-attention")} />
      <span className="wrap-anywhere">{bill ? describeBill(bill) : "You have no credential for it"}</span>
    </p>
  );
}
