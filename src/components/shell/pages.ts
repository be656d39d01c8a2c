import {
  Bot,
  ChartColumn,
  CircleUser,
  FolderGit2,
  History,
  House,
  type LucideIcon,
  Plus,
  ScrollText,
  Server,
  Settings,
  Smartphone,
  Users,
  Workflow,
} from "lucide-react";
import type { Permission } from "@/core/access";
import { usePermissions } from "@/lib/use-may";

export interface Page {
  href: string;
  label: string;
  icon: LucideIcon;
  keys?: string;
  /** Without it, the page is not offered. */
  permission?: Permission;
}

export const PAGES = {
  home: { href: "/", label: "Home", icon: House, keys: "g h" },
  projects: { href: "/projects", label: "Projects", icon: FolderGit2, keys: "g p" },
  workflows: { href: "/workflows", label: "Workflows", icon: Workflow, keys: "g w" },
  history: { href: "/runs", label: "History", icon: History, keys: "g r" },
  agents: { href: "/agents", label: "Agents", icon: Bot },
  insights: { href: "/insights", label: "Insights", icon: ChartColumn, keys: "g i" },
  audit: { href: "/audit", label: "Audit", icon: ScrollText },
  fleet: { href: "/fleet", label: "Fleet", icon: Server, keys: "g f" },
  newRun: { href: "/new", label: "New run", icon: Plus, keys: "n", permission: "run:start" },
  people: { href: "/people", label: "People", icon: Users, permission: "server:configure" },
  account: { href: "/account", label: "Account", icon: CircleUser },
  settings: { href: "/settings", label: "Settings", icon: Settings, keys: "," },
  phone: { href: "/phone", label: "Open on phone", icon: Smartphone },
} satisfies Record<string, Page>;

/** The navigation, in the order of the sidebar and of the phone's menu. */
export const NAVIGATION = {
  daily: [PAGES.home, PAGES.projects, PAGES.newRun, PAGES.history],
  lookingBack: [PAGES.insights, PAGES.audit],
  setUp: [PAGES.workflows, PAGES.agents, PAGES.fleet, PAGES.people, PAGES.settings],
  personal: [PAGES.account, PAGES.phone],
} satisfies Record<string, Page[]>;

export function useOffered(): (page: Page) => boolean {
  const may = usePermissions();
  return ({ permission }) => permission === undefined || may(permission);
}

export function isCurrent(href: string, pathname: string): boolean {
  return pathname === href || (href !== PAGES.history.href && pathname.startsWith(`${href}/`));
}
