import { Button, type ButtonProps } from "@/components/ui/button";

interface ShowMoreProps extends ButtonProps {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}

/** Fetches a list's next page, for as long as there is one. */
export function ShowMore({ query, ...button }: ShowMoreProps) {
  if (!query.hasNextPage) return null;
  return (
    <Button variant="outline" disabled={query.isFetchingNextPage} onClick={() => query.fetchNextPage()} {...button} />
  );
}
