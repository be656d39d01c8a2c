import { useState } from "react";
import { FormError } from "@/components/common/field";
import { FileButton } from "@/components/common/file-button";
import { Section } from "@/components/common/section";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/textarea";
import { messageOf } from "@/core/errors";
import { parseCustomTheme } from "@/lib/theme/custom";
import { type Palette, THEME_LABELS, THEME_NAMES, type Theme } from "@/lib/theme/palettes";
import { palettesOf } from "@/lib/theme/tokens";
import { useTheme } from "./theme-provider";

const EXAMPLE = `{
  "bg": { "primary": "#101820", "secondary": "#0b1117" },
  "fg": { "primary": "#e6edf3" },
  "accent": { "primary": "#f2aa4c" }
}`;

function Miniature({ palette, className }: { palette: Palette; className?: string }) {
  return (
    <svg viewBox="0 0 160 88" aria-hidden="true" className={className}>
      <rect width="160" height="88" fill={palette.page} />
      <rect width="36" height="88" fill={palette.sidebar} />
      <rect x="7" y="11" width="22" height="4" rx="2" fill={palette.border} />
      <rect x="46" y="11" width="36" height="4" rx="2" fill={palette.text} />
      <rect x="128" y="8" width="22" height="10" rx="3" fill={palette.primary} />
      {(["green", "blue", "yellow"] as const).map((color, row) => (
        <g key={color} transform={`translate(46 ${28 + row * 18})`}>
          <rect width="104" height="14" rx="3" fill={palette.fill} />
          <circle cx="8" cy="7" r="2.5" fill={palette[color]} />
          <rect x="16" y="5.5" width={60 - row * 12} height="3" rx="1.5" fill={palette.mutedText} />
        </g>
      ))}
    </svg>
  );
}

function ThemeOption({ option, label }: { option: Theme; label: string }) {
  const { theme, setTheme } = useTheme();
  const { light, dark } = palettesOf(option);
  return (
    <button
      type="button"
      aria-pressed={theme === option}
      onClick={() => setTheme(option)}
      className="overflow-hidden rounded-lg border bg-card text-left ring-primary hover:border-muted-foreground/50 aria-pressed:border-primary aria-pressed:ring-1"
    >
      <span className="relative block border-b">
        <Miniature palette={light} />
        {dark !== light && (
          <Miniature palette={dark} className="absolute inset-0 [clip-path:polygon(65%_0,100%_0,100%_100%,45%_100%)]" />
        )}
      </span>
      <span className="block px-3 py-2 font-medium">{label}</span>
    </button>
  );
}

export function ThemeSettings() {
  const { theme, setTheme } = useTheme();
  const [text, setText] = useState("");
  const [error, setError] = useState<{ message: string } | null>(null);
  function apply(json: string) {
    setText(json);
    try {
      setTheme(parseCustomTheme(json));
      setError(null);
    } catch (problem) {
      setError({ message: messageOf(problem) });
    }
  }
  return (
    <>
      <Section title="Theme" description="For this browser.">
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
          {THEME_NAMES.map((name) => (
            <ThemeOption key={name} option={name} label={THEME_LABELS[name]} />
          ))}
          {typeof theme !== "string" && <ThemeOption option={theme} label="Custom" />}
        </div>
      </Section>
      <Section
        title="Custom theme"
        description="A ralph-tui theme file works as it is. Text that would be hard to read is shaded until it is not."
      >
        <Textarea
          aria-label="Theme JSON"
          rows={7}
          spellCheck={false}
          className="font-mono text-xs"
          placeholder={EXAMPLE}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <FormError error={error} />
        <div className="flex gap-2">
          <Button disabled={!text.trim()} onClick={() => apply(text)}>
            Apply theme
          </Button>
          <FileButton accept=".json" maxMegabytes={1} onRead={(file) => apply(file.text)} />
        </div>
      </Section>
    </>
  );
}
