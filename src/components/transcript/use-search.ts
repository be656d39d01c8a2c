import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { useTRPC } from "@/lib/trpc";
import { useDebounced } from "@/lib/use-debounced";
import { toSearchPattern } from "./styled-text";

/** Matches are fetched until this many lie ahead of the one that is shown. */
const MATCHES_AHEAD = 100;

/** Searches the whole log on the server, and calls `show` with each match that the reader steps to. */
export function useSearch(jobId: string, raw: boolean, show: (line: number) => void) {
  const [text, setText] = useState("");
  const query = useDebounced(text);
  const [chosen, setChosen] = useState({ query, index: -1 });
  if (chosen.query !== query) setChosen({ query, index: -1 });
  const { index } = chosen;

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
    setChosen({ query, index: next });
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
    pattern: useMemo(() => toSearchPattern(query), [query]),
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
