import { CircleX, TriangleAlert } from "lucide-react";
import { useRef, useState } from "react";
import { TextEditor } from "@/components/common/text-editor";
import type { Problem } from "@/core/workflow/parse";
import { cn } from "@/lib/utils";

const LINE_PX = 20;
const PADDING_PX = 8;

interface YamlEditorProps {
  value: string;
  problems: Problem[];
  onChange?: (text: string) => void;
  onSave?: () => void;
}

/** A text with line numbers, in which each line that has a problem is marked. */
export function YamlEditor({ problems, ...editor }: YamlEditorProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const lines = editor.value.split("\n");
  function goTo({ line, column }: Problem) {
    const offset = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
    field.current?.focus();
    field.current?.setSelectionRange(offset, offset);
    field.current?.scrollTo({ top: (line - 4) * LINE_PX });
  }
  return (
    <div className="grid grid-cols-1 gap-2">
      <div className="relative">
        <TextEditor
          {...editor}
          ref={field}
          aria-label="The workflow's YAML"
          aria-invalid={problems.some(({ severity }) => severity === "error")}
          wrap="off"
          className="block h-[62dvh] resize-none pl-12"
          style={{ lineHeight: `${LINE_PX}px`, paddingBlock: PADDING_PX }}
          onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        />
        <div aria-hidden className="pointer-events-none absolute inset-px overflow-hidden rounded-md">
          <div className="relative" style={{ top: -scrollTop, lineHeight: `${LINE_PX}px` }}>
            <pre
              className="min-h-[62dvh] w-10 border-r bg-sidebar pr-2 text-right text-muted-foreground text-xs"
              style={{ lineHeight: "inherit", paddingBlock: PADDING_PX }}
            >
              {lines.map((_text, index) => index + 1).join("\n")}
            </pre>
            {problems.map(({ line, severity, message }) => (
              <div
                key={`${line} ${message}`}
                className={cn(
                  "absolute inset-x-0 border-l-2",
                  severity === "error"
                    ? "border-status-danger bg-vivid-danger/12"
                    : "border-status-attention bg-vivid-attention/12",
                )}
                style={{ top: PADDING_PX + (line - 1) * LINE_PX, height: LINE_PX }}
              />
            ))}
          </div>
        </div>
      </div>
      <ul aria-label="Problems" aria-live="polite">
        {problems.map((problem) => {
          const { line, severity, message } = problem;
          const Icon = severity === "error" ? CircleX : TriangleAlert;
          return (
            <li key={`${line} ${message}`}>
              <button
                type="button"
                className="flex w-full gap-2 rounded-md px-2 py-1.5 text-left hover:bg-muted"
                onClick={() => goTo(problem)}
              >
                <Icon
                  className={cn(
                    "mt-[3px] size-3.5 shrink-0",
                    severity === "error" ? "text-status-danger" : "text-status-attention",
                  )}
                />
                <span className="shrink-0 text-muted-foreground">Line {line}</span>
                <span className="wrap-anywhere min-w-0">{message}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
