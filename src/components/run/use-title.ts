import { useEffect } from "react";

/** For a page that comes rendered. Next may mount its default title after it, which would hide a `<title>` of its own. */
export function useTitle(title: string): void {
  useEffect(() => {
    const observer = new MutationObserver(show);
    function show() {
      document.title = title;
      // Or this very change would call it again.
      observer.takeRecords();
    }
    observer.observe(document.head, { childList: true, subtree: true, characterData: true });
    show();
    return () => observer.disconnect();
  }, [title]);
}
