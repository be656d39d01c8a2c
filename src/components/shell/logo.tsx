import { cn } from "@/lib/utils";

export function Logo({ className }: { className?: string }) {
  return (
    <svg viewBox="0 0 32 32" aria-hidden="true" className={cn("size-5 shrink-0", className)}>
      <rect width="32" height="32" rx="7" className="fill-primary" />
      <path
        d="M8 11l5 5-5 5M13.5 11l5 5-5 5M19 11l5 5-5 5"
        strokeWidth="2.4"
        strokeLinecap="round"
        strokeLinejoin="round"
        className="fill-none stroke-background"
      />
    </svg>
  );
}
