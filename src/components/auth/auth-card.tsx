import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

/** A page outside the dashboard's frame. */
export function AuthCard({
  title,
  description,
  children,
}: {
  title: string;
  description: string;
  children?: ReactNode;
}) {
  return (
    <main className="flex min-h-dvh justify-center bg-sidebar px-4 pt-[14dvh] pb-8">
      <div className="flex w-full max-w-sm flex-col gap-6">
        <div className="flex flex-col items-center gap-1.5 text-center">
          <Logo className="mb-3 size-10" />
          <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
          <p className="text-balance text-muted-foreground">{description}</p>
        </div>
        {children}
      </div>
    </main>
  );
}
