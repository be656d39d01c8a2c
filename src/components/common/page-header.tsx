import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "@/lib/utils";

interface PageHeaderProps {
  /** The pages above this one. */
  breadcrumbs?: { label: string; href: string }[];
  title: ReactNode;
  /** Beside the title, such as a status. */
  children?: ReactNode;
  actions?: ReactNode;
}

/** The bar at the top of every page, with the page's one h1. */
export function PageHeader({ breadcrumbs = [], title, children, actions }: PageHeaderProps) {
  return (
    <header className="sticky top-0 z-20 flex min-h-12 shrink-0 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b bg-background px-4 py-1.5 md:px-6">
      <div className="flex min-h-8 min-w-0 max-w-full items-center gap-2">
        {breadcrumbs.length > 0 && (
          <nav aria-label="Breadcrumb" className="flex min-w-0 shrink-0 items-center gap-2 text-muted-foreground">
            {breadcrumbs.map(({ label, href }) => (
              <span key={href} className="flex items-center gap-2 max-md:not-last:hidden">
                <Link href={href} prefetch={false} className="max-w-24 truncate py-1 hover:text-foreground md:max-w-48">
                  {label}
                </Link>
                <span aria-hidden className="h-3.5 w-px rotate-18 bg-input" />
              </span>
            ))}
          </nav>
        )}
        <h1 className="truncate font-semibold">{title}</h1>
        {children}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

export function PageBody({ className, ...props }: ComponentProps<"div">) {
  return (
    <div
      className={cn("mx-auto flex w-full max-w-6xl flex-col gap-8 p-4 pb-10 md:p-6 md:pb-12", className)}
      {...props}
    />
  );
}
