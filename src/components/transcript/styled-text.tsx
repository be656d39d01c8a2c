import { createContext, Fragment, use } from "react";

export interface Styled {
  text: string;
  className?: string;
}

/** What is being searched for, with one group around all of it. */
export const SearchPattern = createContext<RegExp | null>(null);

export function toSearchPattern(query: string): RegExp | null {
  return query ? new RegExp(`(${query.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")})`, "i") : null;
}

export function StyledText({ parts }: { parts: Styled[] }) {
  const pattern = use(SearchPattern);
  return parts.map(({ text, className }, position) => {
    const marked = pattern ? text.split(pattern).map(markOddPieces) : text;
    return className ? (
      <span key={position} className={className}>
        {marked}
      </span>
    ) : (
      <Fragment key={position}>{marked}</Fragment>
    );
  });
}

function markOddPieces(piece: string, position: number) {
  if (position % 2 === 0) return piece;
  return (
    <mark key={position} className="rounded-xs bg-status-attention text-background">
      {piece}
    </mark>
  );
}
