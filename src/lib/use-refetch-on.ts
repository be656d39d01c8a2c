import { useEffect, useEffectEvent, useState } from "react";

/**
 * Fetches a query again once `token` has changed. It waits for a fetch in flight, which may have begun before the
 * change, and then `pauseMs`, so that a burst of changes costs one request.
 */
export function useRefetchOn(
  query: { isFetching: boolean; refetch: () => unknown },
  token: unknown,
  pauseMs = 0,
): void {
  const [fetchedFor, setFetchedFor] = useState(token);
  const isDue = token !== fetchedFor && !query.isFetching;
  const refetch = useEffectEvent(() => {
    setFetchedFor(token);
    query.refetch();
  });
  useEffect(() => {
    if (!isDue) return;
    const timer = setTimeout(refetch, pauseMs);
    return () => clearTimeout(timer);
  }, [isDue, pauseMs]);
}
