import { Search } from "lucide-react";
import { type Ref, useEffect, useRef, useState } from "react";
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

export function SearchBox({
  label,
  className,
  onChange,
  ...input
}: SearchInputProps & { ref?: Ref<HTMLInputElement> }) {
  return (
    <div className={cn("relative", className)}>
      <Search className="absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted-foreground" />
      <Input
        {...input}
        type="search"
        aria-label={label}
        maxLength={200}
        className="pl-8"
        onChange={({ target }) => onChange(target.value)}
        // Enter would submit the form that is being searched.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
    </div>
  );
}

/** A page's search, whose words are kept in the address. The "/" key goes there. */
export function SearchInput({ value, onChange, ...box }: SearchInputProps) {
  const input = useRef<HTMLInputElement>(null);
  // The address follows the typing a moment later, and must not overwrite it.
  const [text, setText] = useState(value);
  useEffect(() => {
    if (document.activeElement !== input.current) setText(value);
  }, [value]);
  useCommands([
    { id: "page:search", label: box.label, group: "This page", keys: "/", run: () => input.current?.focus() },
  ]);
  return (
    <SearchBox
      {...box}
      ref={input}
      value={text}
      onChange={(typed) => {
        setText(typed);
        onChange(typed);
      }}
    />
  );
}
