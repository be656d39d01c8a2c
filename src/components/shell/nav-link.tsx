import Link from "next/link";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { isCurrent } from "./pages";

/** Fetches its page once it is pointed at. Fetching them all on sight would slow the page that is opening. */
export function NavLink({ href, ...props }: { href: string; className: string; children: ReactNode }) {
  const [isWanted, setWanted] = useState(false);
  return (
    <Link
      {...props}
      href={href}
      prefetch={isWanted}
      aria-current={isCurrent(href, usePathname()) ? "page" : undefined}
      onPointerEnter={() => setWanted(true)}
      onFocus={() => setWanted(true)}
    />
  );
}
