import type { ReactNode } from "react";

interface ItemRowProps {
  title: string;
  badges?: ReactNode;
  detail: ReactNode;
  /** Its controls. */
  children?: ReactNode;
}

/** A person, a token or the like, in a card's list. */
export function ItemRow({ title, badges, detail, children }: ItemRowProps) {
  return (
    <article aria-label={title} className="flex items-center gap-2 py-2.5 pr-2 pl-4">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <span className="truncate font-medium">{title}</span>
          {badges}
        </div>
        <p className="wrap-anywhere text-muted-foreground text-xs">{detail}</p>
      </div>
      {children}
    </article>
  );
}
