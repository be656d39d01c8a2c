import type { ComponentProps } from "react";
import { Textarea } from "@/components/ui/textarea";
import { cn } from "@/lib/utils";

interface TextEditorProps extends Omit<ComponentProps<"textarea">, "value" | "onChange"> {
  "aria-label": string;
  value: string;
  /** Without it, the text is read-only. */
  onChange?: (text: string) => void;
  /** Called for Ctrl+S and Cmd+S. */
  onSave?: () => void;
}

/** For files and templates: plain text in a fixed-width font, which a phone does not correct. */
export function TextEditor({ onChange, onSave, className, ...props }: TextEditorProps) {
  return (
    <Textarea
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      readOnly={!onChange}
      className={cn("h-[55dvh] font-mono text-xs leading-relaxed read-only:bg-sidebar", className)}
      onChange={({ target }) => onChange?.(target.value)}
      onKeyDown={(event) => {
        if (!onSave || event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        onSave();
      }}
      {...props}
    />
  );
}
