import { useCallback, useMemo, useSyncExternalStore } from "react";
import { type Comment, placeId } from "./comments";

function subscribe(listener: () => void) {
  window.addEventListener("storage", listener);
  return () => window.removeEventListener("storage", listener);
}

function parse(stored: string | null): Comment[] {
  return stored ? JSON.parse(stored) : [];
}

/** The unsent comments on a story, or on the whole run. Every keystroke is saved in the browser. */
export function useComments(runId: string, storyKey: string | null) {
  const key = `ralph-fleet:comments:${JSON.stringify([runId, storyKey])}`;
  const stored = useSyncExternalStore(subscribe, () => localStorage.getItem(key));
  const update = useCallback(
    (without: readonly Comment[], added: Comment[]) => {
      const gone = new Set(without.map(placeId));
      const comments = [...parse(localStorage.getItem(key)).filter((one) => !gone.has(placeId(one))), ...added];
      if (comments.length > 0) localStorage.setItem(key, JSON.stringify(comments));
      else localStorage.removeItem(key);
      // The browser tells only the other tabs.
      window.dispatchEvent(new Event("storage"));
    },
    [key],
  );
  return useMemo(
    () => ({
      all: parse(stored),
      save: (comment: Comment) => update([comment], [comment]),
      remove: (comments: readonly Comment[]) => update(comments, []),
    }),
    [stored, update],
  );
}
export type Comments = ReturnType<typeof useComments>;
