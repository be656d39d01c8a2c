import { useSearchParams } from "next/navigation";

function update(changes: Record<string, string | null>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.replaceState(null, "", url);
}

/** The query string as state, so that a view can be linked to. A value of null or "" removes its parameter. */
export function useUrlState() {
  return [useSearchParams(), update] as const;
}

export function oneOf<Choice extends string>(value: string | null, choices: readonly Choice[]): Choice | undefined {
  return choices.find((choice) => choice === value);
}
