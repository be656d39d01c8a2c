import { LogOut, Menu, Search } from "lucide-react";
import type { ReactNode } from "react";
import { useOverview } from "@/components/home/use-overview";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuSeparator,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { NavLink } from "./nav-link";
import { PageItems } from "./page-items";
import { NAVIGATION, useOffered } from "./pages";
import { useSignOut } from "./use-sign-out";

const TAB =
  "flex h-14 flex-1 flex-col items-center justify-center gap-1 text-muted-foreground text-xs aria-[current=page]:font-medium aria-[current=page]:text-foreground [&>svg]:size-5";

/** The navigation on a phone, within reach of a thumb. */
export function TabBar({ indicator, onSearch }: { indicator: ReactNode; onSearch: () => void }) {
  const needsPerson = useOverview().data?.needsPerson;
  const isOffered = useOffered();
  const signOut = useSignOut();
  return (
    <nav
      aria-label="Main"
      className="relative flex shrink-0 border-t bg-sidebar pb-[env(safe-area-inset-bottom)] md:hidden"
    >
      {NAVIGATION.daily.filter(isOffered).map(({ href, label, icon: Icon }) => (
        <NavLink key={href} href={href} className={TAB}>
          <Icon strokeWidth={1.75} />
          {label}
          {href === "/" && needsPerson ? (
            <span className="absolute top-1 ml-7 min-w-4 rounded-full bg-status-attention px-1 text-center font-medium text-background">
              {needsPerson}
            </span>
          ) : null}
        </NavLink>
      ))}
      <DropdownMenu>
        <DropdownMenuTrigger className={TAB}>
          <Menu strokeWidth={1.75} />
          More
        </DropdownMenuTrigger>
        <DropdownMenuContent side="top" align="end">
          <DropdownMenuItem onSelect={onSearch}>
            <Search />
            Search
          </DropdownMenuItem>
          <PageItems pages={NAVIGATION.lookingBack} />
          <DropdownMenuSeparator />
          <PageItems pages={NAVIGATION.setUp} />
          <DropdownMenuSeparator />
          <PageItems pages={NAVIGATION.personal} />
          <DropdownMenuItem onSelect={signOut}>
            <LogOut />
            Sign out
          </DropdownMenuItem>
        </DropdownMenuContent>
      </DropdownMenu>
      {/* A dot here would read as unread news, and a lost connection has its banner. */}
      <div className="sr-only">{indicator}</div>
    </nav>
  );
}
