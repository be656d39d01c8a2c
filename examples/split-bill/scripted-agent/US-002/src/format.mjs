const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export function formatAmount(cents) {
  return dollars.format(cents / 100);
}
