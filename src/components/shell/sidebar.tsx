import { ChevronsUpDown, Keyboard, LogOut, Search } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { RunStatusIcon } from "@/components/common/status";
import { totalStories } from "@/components/common/story-progress-bar";
import { useOverview } from "@/components/home/use-overview";
import { Badge } from "@/components/ui/badge";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { Kbd } from "@/components/ui/kbd";
import { runPath } from "@/core/page-paths";
import { hasEnded } from "@/core/statuses";
import { useLatestRun } from "@/lib/latest-runs";
import { useMe } from "@/lib/use-may";
import { cn } from "@/lib/utils";
import type { RunSummary } from "@/protocol/views";
import { Logo } from "./logo";
import { NavLink } from "./nav-link";
import { PageItems } from "./page-items";
import { NAVIGATION, PAGES, type Page, useOffered } from "./pages";
import { ReleaseNotice } from "./release-notice";
import { useSignOut } from "./use-sign-out";

const ROW =
  "flex h-8 w-full shrink-0 items-center gap-2.5 rounded-md px-2 text-muted-foreground transition-colors hover:bg-accent hover:text-foreground aria-[current=page]:bg-accent aria-[current=page]:font-medium aria-[current=page]:text-foreground [&>svg]:size-4 [&>svg]:shrink-0";

const neverChanges = () => () => {};

function Row({ href, children }: { href: string; children: ReactNode }) {
  return (
    <NavLink href={href} className={ROW}>
      {children}
    </NavLink>
  );
}

function PageRow({ page, children }: { page: Page; children?: ReactNode }) {
  const { href, label, icon: Icon } = page;
  if (!useOffered()(page)) return null;
  return (
    <Row href={href}>
      <Icon strokeWidth={1.75} />
      <span className="flex-1">{label}</span>
      {children}
    </Row>
  );
}

function RunRow({ fetched }: { fetched: RunSummary }) {
  const run = useLatestRun(fetched);
  return (
    <Row href={runPath(run.id)}>
      <RunStatusIcon status={run.status} className="p-px" />
      <span className="flex-1 truncate">{run.name}</span>
      <span className="text-xs tabular-nums">
        {run.storyCounts.done}/{totalStories(run.storyCounts)}
      </span>
    </Row>
  );
}

function AccountMenu({ onShowKeys }: { onShowKeys: () => void }) {
  const name = useMe()?.name ?? "Account";
  const signOut = useSignOut();
  return (
    <DropdownMenu>
      <DropdownMenuTrigger className={ROW}>
        <span
          aria-hidden
          className="-mx-0.5 grid size-5 shrink-0 place-items-center rounded-full border bg-background font-medium text-foreground text-xs uppercase"
        >
          {[...name][0]}
        </span>
        <span className="flex-1 truncate text-left">{name}</span>
        <ChevronsUpDown className="p-px" />
      </DropdownMenuTrigger>
      <DropdownMenuContent side="top" align="start" className="w-52">
        <PageItems pages={NAVIGATION.personal} />
        <DropdownMenuItem onSelect={onShowKeys}>
          <Keyboard />
          Keyboard shortcuts<Kbd className="ml-auto">?</Kbd>
        </DropdownMenuItem>
        <DropdownMenuItem onSelect={signOut}>
          <LogOut />
          Sign out
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenu>
  );
}

interface SidebarProps {
  indicator: ReactNode;
  onSearch: () => void;
  onShowKeys: () => void;
}

export function Sidebar({ indicator, onSearch, onShowKeys }: SidebarProps) {
  const overview = useOverview().data;
  const isApple = useSyncExternalStore(
    neverChanges,
    () => /Mac|iPad/.test(navigator.userAgent),
    () => false,
  );
  const active = overview?.runs.filter(({ run }) => !hasEnded(run.status)) ?? [];
  return (
    <aside className="flex w-56 shrink-0 flex-col overflow-y-auto border-r bg-sidebar px-2 pb-2 max-md:hidden">
      <div className="flex h-12 shrink-0 items-center gap-2 px-1.5">
        <Logo />
        <span className="flex-1 font-semibold">Ralph Fleet</span>
        {indicator}
      </div>
      <button type="button" onClick={onSearch} className={cn(ROW, "mb-2 border bg-background pr-1 pl-[7px]")}>
        <Search strokeWidth={1.75} />
        <span className="flex-1 text-left">Search</span>
        <Kbd>{isApple ? "⌘K" : "Ctrl K"}</Kbd>
      </button>
      <nav aria-label="Main" className="flex min-h-0 flex-1 flex-col gap-px">
        {[...NAVIGATION.daily, ...NAVIGATION.lookingBack].map((page) => (
          <PageRow key={page.href} page={page}>
            {page === PAGES.home && overview?.needsPerson ? (
              <Badge variant="attention" title="Runs that need you">
                {overview.needsPerson}
              </Badge>
            ) : null}
          </PageRow>
        ))}
        <div className="mt-4 flex min-h-0 flex-1 flex-col gap-px overflow-y-auto">
          {active.length > 0 && <p className="px-2 pb-1 text-muted-foreground text-xs">Active runs</p>}
          {active.map(({ run }) => (
            <RunRow key={run.id} fetched={run} />
          ))}
        </div>
        <p className="px-2 pt-2 pb-1 text-muted-foreground text-xs">Set-up</p>
        {NAVIGATION.setUp.map((page) => (
          <PageRow key={page.href} page={page} />
        ))}
        <hr className="my-1.5" />
        <ReleaseNotice />
        <AccountMenu onShowKeys={onShowKeys} />
      </nav>
    </aside>
  );
}
