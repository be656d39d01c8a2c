import { type ReadonlyURLSearchParams, useSearchParams } from "next/navigation";

function setUrl(changes: Record<string, string | null>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  // Next follows the history API, which spares a request to the server.
  history.replaceState(null, "", url);
}

/** View state that lives in the address, so that it can be reloaded and shared. Null removes a value. */
export function useUrlState(): [ReadonlyURLSearchParams, typeof setUrl] {
  return [useSearchParams(), setUrl];
}

export function oneOf<Choice extends string>(value: string | null, choices: readonly Choice[]): Choice | undefined {
  return choices.find((choice) => choice === value);
}
