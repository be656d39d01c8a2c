import type { JobEvidence } from "@/server/evidence/job-evidence";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** Null where no agent reported any. */
export function describeTokens(jobs: JobEvidence[]): string | null {
  const usages = jobs.flatMap(({ iteration }) => iteration?.usage ?? []);
  if (!usages.some((usage) => Object.values(usage).some(Boolean))) return null;
  const total = (...kinds: (keyof (typeof usages)[number])[]) =>
    compact.format(usages.flatMap((usage) => kinds.map((kind) => usage[kind])).reduce((sum, count) => sum + count));
  return `${total("fresh", "cacheWrite")} in · ${total("cacheRead")} cached · ${total("output")} out`;
}
