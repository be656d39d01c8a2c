import { useSearchParams } from "next/navigation";

/** The query string as state, so that a view can be linked to. A value of null or "" removes its parameter. */
export function useUrlState() {
  function update(changes: Record<string, string | null>): void {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries(changes)) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    history.replaceState(null, "", url);
  }
  return [useSearchParams(), update] as const;
}
