import { memo, useState } from "react";
import { pluralise } from "@/core/format";
import { cn } from "@/lib/utils";
import { styleAnsi } from "./ansi";
import { StyledText } from "./styled-text";

const MORE_CHARS = 50_000;

interface TerminalTextProps {
  text: string;
  /** The terminal codes in force at its start. */
  styles?: string;
  /** How much is shown before the reader asks for more. */
  firstChars?: number;
  className?: string;
}

/** A program's output with its colours. A very long one is laid out a piece at a time, on request. */
export const TerminalText = memo(function TerminalText({
  text,
  styles,
  firstChars = 4_000,
  className,
}: TerminalTextProps) {
  const [limit, setLimit] = useState(firstChars);
  return (
    <div className={cn("wrap-anywhere min-h-5 whitespace-pre-wrap font-mono text-xs/5", className)}>
      <StyledText parts={styleAnsi(text.slice(0, limit), styles)} />
      {text.length > limit && (
        <button
          type="button"
          className="ml-2 rounded-sm bg-muted px-1.5 font-sans text-muted-foreground hover:text-foreground"
          onClick={() => setLimit(limit + MORE_CHARS)}
        >
          Show more ({pluralise(text.length - limit, "character")} left)
        </button>
      )}
    </div>
  );
});
