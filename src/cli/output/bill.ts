import { BILLING_LABELS } from "@/core/profiles/route";
import type { Bill } from "@/server/profile/bill";
import type { Part } from "./terminal";

export function billPart(bill: Bill): Part {
  if (!bill) return ["yellow", "nothing stored: a run needs --env or a credential"];
  return bill.billing === "none"
    ? BILLING_LABELS.none.toLowerCase()
    : `${bill.payer}, ${BILLING_LABELS[bill.billing].toLowerCase()}`;
}
