import { type LucideIcon, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Skeleton } from "@/components/ui/skeleton";
import { describeError, errorCode } from "@/lib/trpc";
import { cn } from "@/lib/utils";

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  description?: ReactNode;
  action?: ReactNode;
  className?: string;
}

export function EmptyState({ icon: Icon, title, description, action, className }: EmptyStateProps) {
  return (
    <div className={cn("flex flex-col items-center gap-1 px-6 py-10 text-center", className)}>
      {Icon && <Icon className="mb-2 size-9 rounded-lg border bg-card p-2 text-muted-foreground" strokeWidth={1.75} />}
      <p className="font-medium">{title}</p>
      {description && <p className="wrap-anywhere max-w-sm text-balance text-muted-foreground">{description}</p>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: { message: string }; onRetry?: () => void }) {
  const missing = errorCode(error) === "NOT_FOUND";
  const home = (
    <Button variant="outline" asChild>
      <Link href="/">Go to Home</Link>
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState
        icon={TriangleAlert}
        title={missing ? "Not found" : "This could not be loaded"}
        description={describeError(error)}
        action={
          missing || !onRetry ? (
            home
          ) : (
            <Button variant="outline" onClick={onRetry}>
              Try again
            </Button>
          )
        }
      />
    </div>
  );
}

export function LoadingState({ className }: { className?: string }) {
  return (
    <div role="status" aria-label="Loading" className={cn("grid gap-3 p-4", className)}>
      <Skeleton className="h-4 w-1/3" />
      <Skeleton className="h-4 w-4/5" />
      <Skeleton className="h-4 w-3/5" />
    </div>
  );
}

interface QueryBoundaryProps<Data> {
  query: { data: Data | undefined; error: { message: string } | null; refetch: () => unknown };
  loading?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** Data that has arrived stays up when a later fetch fails. */
export function QueryBoundary<Data>({ query, loading = <LoadingState />, children }: QueryBoundaryProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={() => query.refetch()} /> : loading;
}
