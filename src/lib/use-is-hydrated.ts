import { useSyncExternalStore } from "react";

const never = () => () => {};

/** False in the server's HTML, which knows neither the reader's time zone nor the size of anything. */
export function useIsHydrated(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
}
