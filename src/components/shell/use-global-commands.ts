import { useRouter } from "next/navigation";
import { useCommands } from "@/components/commands/use-commands";
import { useTheme } from "@/components/theme/theme-provider";
import { THEME_LABELS, THEME_NAMES } from "@/lib/theme/palettes";
import { PAGES, type Page, useOffered } from "./pages";
import { useSignOut } from "./use-sign-out";

export function useGlobalCommands(showKeys: () => void): void {
  const router = useRouter();
  const { setTheme } = useTheme();
  const isOffered = useOffered();
  const signOut = useSignOut();
  useCommands([
    ...Object.values<Page>(PAGES)
      .filter(isOffered)
      .map(({ href, label, keys }) => ({
        id: `go:${href}`,
        label,
        group: "Go to",
        keys,
        run: () => router.push(href),
      })),
    { id: "keys", label: "Keyboard shortcuts", group: "General", keys: "?", run: showKeys },
    { id: "sign-out", label: "Sign out", group: "General", run: signOut },
    ...THEME_NAMES.map((name) => ({
      id: `theme:${name}`,
      label: `Theme: ${THEME_LABELS[name]}`,
      group: "Appearance",
      run: () => setTheme(name),
    })),
  ]);
}
