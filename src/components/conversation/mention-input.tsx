"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ComponentProps, type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Textarea } from "@/components/ui/textarea";
import { mentionOf, typedMention } from "@/core/conversation/mentions";
import { useTRPCClient } from "@/lib/trpc";
import { useDebounced } from "@/lib/use-debounced";
import { cn } from "@/lib/utils";

/** Whose files are offered. */
type FileSource = { run: string } | { projectId: string; commit: string };

type MentionInputProps = Omit<ComponentProps<"textarea">, "value" | "onChange"> & {
  source: FileSource;
  value: string;
  onChange: (text: string) => void;
  /** Enter sends, and Shift+Enter breaks the line. A touch keyboard has no Shift+Enter, so there Enter does. */
  onSend?: () => void;
};

function usePaths(source: FileSource, typing: string | null): string[] {
  const { conversation } = useTRPCClient();
  const typed = useDebounced(typing ?? "", 80);
  const { data = [] } = useQuery({
    queryKey: ["paths", source, typed],
    queryFn: () =>
      "run" in source
        ? conversation.runPaths.query({ ...source, typed })
        : conversation.projectPaths.query({ ...source, typed }),
    enabled: typing !== null,
    placeholderData: keepPreviousData,
  });
  // What was fetched may be a few keys behind.
  return typing === null ? [] : data.filter((path) => path.toLowerCase().includes(typing.toLowerCase()));
}

/** A text area in which @ offers the repository's files. */
export function MentionInput({ source, value, onChange, onSend, ...props }: MentionInputProps) {
  const area = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [caret, setCaret] = useState<number | null>(null);
  const [moves, setMoves] = useState(0);
  const typing = caret === null ? null : typedMention(value.slice(0, caret));
  const paths = usePaths(source, typing);
  const active = ((moves % paths.length) + paths.length) % paths.length;

  function choose(path: string) {
    if (caret === null || typing === null) return;
    const head = `${value.slice(0, caret - typing.length - 1)}${mentionOf(path)} `;
    flushSync(() => onChange(head + value.slice(caret)));
    area.current?.setSelectionRange(head.length, head.length);
    setCaret(null);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.shiftKey) return;
    const path = paths[active];
    const listKeys = path && {
      ArrowDown: () => setMoves(moves + 1),
      ArrowUp: () => setMoves(moves - 1),
      Enter: () => choose(path),
      Tab: () => choose(path),
      Escape: () => setCaret(null),
    };
    const keys: Record<string, (() => void) | undefined> =
      listKeys || (matchMedia("(pointer: coarse)").matches ? {} : { Enter: onSend });
    const act = keys[event.key];
    if (act) event.preventDefault();
    act?.();
  }

  return (
    <div className="grid min-w-0 flex-1 grid-cols-1 gap-1">
      <Textarea
        {...props}
        ref={area}
        value={value}
        aria-autocomplete="list"
        aria-controls={paths.length > 0 ? listId : undefined}
        aria-activedescendant={paths.length > 0 ? `${listId}-${active}` : undefined}
        onKeyDown={onKeyDown}
        onBlur={() => setCaret(null)}
        onClick={() => setCaret(null)}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
          setMoves(0);
        }}
      />
      {paths.length > 0 && (
        <div
          id={listId}
          role="listbox"
          aria-label="Files"
          ref={(list) => void list?.scrollIntoView({ block: "nearest" })}
          className="grid scroll-mb-20 grid-cols-1 rounded-md border bg-popover p-1 shadow-xs"
        >
          {paths.map((path, index) => (
            <button
              key={path}
              id={`${listId}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              className={cn(
                "truncate rounded-sm px-2 py-1 text-left font-mono text-xs hover:bg-accent max-md:py-2.5",
                index === active && "bg-accent",
              )}
              // The text area keeps the focus, and a phone its keyboard.
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => choose(path)}
            >
              {path}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
