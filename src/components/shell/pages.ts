import {
  ChartColumn,
  FolderGit2,
  History,
  House,
  type LucideIcon,
  Plus,
  ScrollText,
  Settings,
  Smartphone,
} from "lucide-react";

export interface Page {
  href: string;
  label: string;
  icon: LucideIcon;
  keys?: string;
}

export const PAGES = {
  home: { href: "/", label: "Home", icon: House, keys: "g h" },
  projects: { href: "/projects", label: "Projects", icon: FolderGit2, keys: "g p" },
  history: { href: "/runs", label: "History", icon: History, keys: "g r" },
  insights: { href: "/insights", label: "Insights", icon: ChartColumn, keys: "g i" },
  audit: { href: "/audit", label: "Audit", icon: ScrollText },
  newRun: { href: "/new", label: "New run", icon: Plus, keys: "n" },
  settings: { href: "/settings", label: "Settings", icon: Settings, keys: "," },
  phone: { href: "/phone", label: "Open on phone", icon: Smartphone },
} satisfies Record<string, Page>;

export function isCurrent(href: string, pathname: string): boolean {
  return pathname === href || (href !== PAGES.history.href && pathname.startsWith(`${href}/`));
}
