import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { useTRPC } from "@/lib/trpc";

const TYPING_PAUSE_MS = 250;
/** Matches are fetched until this many lie ahead of the one that is shown. */
const MATCHES_AHEAD = 100;

/** Searches the whole log on the server, and calls `show` with each match that the reader steps to. */
export function useSearch(jobId: string, raw: boolean, show: (line: number) => void) {
  const [text, setText] = useState("");
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(-1);
  useEffect(() => {
    const timer = setTimeout(() => {
      setQuery(text);
      setIndex(-1);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);

  const search = useInfiniteQuery(
    useTRPC().transcript.search.infiniteQueryOptions(
      { jobId, query, raw },
      { enabled: query !== "", gcTime: 0, getNextPageParam: (page) => page.nextCursor },
    ),
  );
  const lines = useMemo(() => search.data?.pages.flatMap((page) => page.lines) ?? [], [search.data]);
  const matches = useMemo(() => new Set(lines), [lines]);

  function select(next: number) {
    const line = lines[next];
    if (line === undefined) return;
    setIndex(next);
    show(line);
  }
  const needsMore = search.hasNextPage && !search.isFetching && !search.error && lines.length < index + MATCHES_AHEAD;
  useEffect(() => {
    if (needsMore) void search.fetchNextPage();
    if (index < 0) select(0);
  });

  return {
    text,
    setText,
    matches,
    error: search.error,
    position: query && text ? { index, count: lines.length, more: search.hasNextPage || search.isPending } : null,
    step(by: 1 | -1) {
      const next = (index + by + lines.length) % lines.length;
      // The log may have grown since it was searched.
      if (by === 1 && !(next > 0) && !search.isFetching) void search.refetch();
      select(next);
    },
  };
}
export type Search = ReturnType<typeof useSearch>;
