import { useDebounce } from "use-debounce";

/** `text`, once it has stopped changing. */
export function useDebounced(text: string, delayMs = 300): string {
  return useDebounce(text, delayMs)[0];
}
