import { MessageSquarePlus } from "lucide-react";
import { Fragment, memo, type ReactNode, useMemo } from "react";
import { type Styled, StyledText } from "@/components/transcript/styled-text";
import { TerminalText } from "@/components/transcript/terminal-text";
import { cn } from "@/lib/utils";
import type { Hunk } from "@/server/diff/get-file";
import { type DiffLine, numberLines } from "./number-lines";
import { useHighlighter } from "./use-highlighter";

const LONG_LINE_CHARS = 1_000;
const LOOKS = {
  added: { sign: "+", row: "bg-diff-add", ink: "text-diff-add-foreground" },
  removed: { sign: "−", row: "bg-diff-remove", ink: "text-diff-remove-foreground" },
  context: { sign: "", row: "", ink: "" },
};

interface HunkViewProps {
  hunk: Hunk;
  path: string;
  /** Shows the lines' numbers, as buttons that start a comment. */
  onComment?: (line: DiffLine) => void;
  below?: (line: DiffLine) => ReactNode;
}

export function HunkView({ hunk, path, onComment, below }: HunkViewProps) {
  const highlight = useHighlighter();
  const lines = useMemo(() => numberLines(hunk), [hunk]);
  const tokens = useMemo(() => {
    const language = path.split(/[./]/).at(-1) ?? "";
    const byLine = new Map<DiffLine, Styled[] | undefined>();
    // Each side is highlighted as the code that it is, so a string or a comment may span lines.
    for (const leftOut of ["added", "removed"]) {
      const side = lines.filter(({ kind }) => kind !== leftOut);
      const highlighted = highlight?.(
        side.map(({ text }) => text),
        language,
      );
      for (const [index, line] of side.entries()) byLine.set(line, highlighted?.[index]);
    }
    return byLine;
  }, [highlight, lines, path]);
  return lines.map((line) => (
    <Fragment key={`${line.oldNumber}:${line.newNumber}`}>
      <Line line={line} tokens={tokens.get(line)} onComment={onComment} />
      {below?.(line)}
    </Fragment>
  ));
}

type LineProps = Pick<HunkViewProps, "onComment"> & { line: DiffLine; tokens: Styled[] | undefined };

const Line = memo(function Line({ line, tokens, onComment }: LineProps) {
  const { sign, row, ink } = LOOKS[line.kind];
  return (
    <div className={cn("group/line flex font-mono text-xs/5", row)}>
      {onComment && (
        <button
          type="button"
          aria-label={`Comment on ${line.newNumber ? `line ${line.newNumber}` : `removed line ${line.oldNumber}`}`}
          className="relative flex shrink-0 select-none text-right text-muted-foreground -outline-offset-2 hover:text-foreground"
          onClick={() => onComment(line)}
        >
          <span className="w-11 pr-2 max-md:hidden">{line.oldNumber}</span>
          <span className="w-11 pr-2 max-md:w-9">
            {line.newNumber ?? <span className="md:hidden">{line.oldNumber}</span>}
          </span>
          <MessageSquarePlus className="absolute top-0 -right-4 hidden size-5 rounded-sm bg-primary p-[3px] text-primary-foreground group-hover/line:block" />
        </button>
      )}
      <span className={cn("w-5 shrink-0 select-none text-center", ink)}>{sign}</span>
      <div className="wrap-anywhere min-h-5 min-w-0 flex-1 whitespace-pre-wrap pr-3 [tab-size:4]">
        {line.text.length > LONG_LINE_CHARS ? (
          <TerminalText text={line.text} firstChars={LONG_LINE_CHARS} />
        ) : (
          <StyledText parts={tokens ?? [{ text: line.text }]} />
        )}
        {line.remark && <span className="ml-3 select-none font-sans text-muted-foreground">{line.remark}</span>}
      </div>
    </div>
  );
});
