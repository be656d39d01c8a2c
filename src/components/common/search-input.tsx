import { Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useCommands } from "@/components/commands/use-commands";
import { Input } from "@/components/ui/input";
import { cn } from "@/lib/utils";

interface SearchInputProps {
  label: string;
  placeholder: string;
  className?: string;
  value: string;
  onChange: (text: string) => void;
}

/** A page's search, whose words are kept in the address. The "/" key goes there. */
export function SearchInput({ label, placeholder, className, value, onChange }: SearchInputProps) {
  const input = useRef<HTMLInputElement>(null);
  // The address follows the typing a moment later, and must not overwrite it.
  const [text, setText] = useState(value);
  useEffect(() => {
    if (document.activeElement !== input.current) setText(value);
  }, [value]);
  useCommands([{ id: "history:search", label, group: "History", keys: "/", run: () => input.current?.focus() }]);
  return (
    <div className={cn("relative", className)}>
      <Search className="absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted-foreground" />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={200}
        className="pl-8"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          onChange(target.value);
        }}
      />
    </div>
  );
}
