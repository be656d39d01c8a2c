import { useState } from "react";
import { Input } from "@/components/ui/input";
import { Textarea } from "@/components/ui/textarea";
import { type SettingName, settingsLayerSchema } from "@/core/settings";
import { FIELDS } from "./fields";
import type { TextFormat } from "./formats";

function readSetting(name: SettingName, format: TextFormat, text: string): { value: unknown; problem?: string } {
  const value = text === "" && FIELDS[name].unset ? null : format.read(text);
  if (value === undefined) return { value, problem: format.advice };
  const parsed = settingsLayerSchema.shape[name].safeParse(value);
  return { value: parsed.data, problem: parsed.error?.issues[0]?.message };
}

interface TextControlProps {
  id: string;
  name: SettingName;
  format: TextFormat;
  placeholder?: string;
  value: unknown;
  onChange: (value: unknown) => void;
}

/** Reports only valid values. While its text is invalid it says why, and its form cannot be sent. */
export function TextControl({ id, name, format, placeholder, value, onChange }: TextControlProps) {
  const [typed, setTyped] = useState<{ text: string; problem?: string } | null>(null);
  const Box = format.isCode ? Textarea : Input;
  return (
    <>
      <Box
        id={id}
        ref={(box: HTMLInputElement | HTMLTextAreaElement | null) => box?.setCustomValidity(typed?.problem ?? "")}
        className={
          format.isCode
            ? "field-sizing-content max-h-40 min-h-8 resize-none py-[7px] font-mono text-xs placeholder:font-sans placeholder:text-sm placeholder:leading-4"
            : undefined
        }
        inputMode={format.inputMode}
        autoCapitalize="off"
        spellCheck={false}
        placeholder={placeholder}
        aria-invalid={Boolean(typed?.problem)}
        value={typed?.text ?? (value === null ? "" : format.write(value))}
        onBlur={() => typed?.problem || setTyped(null)}
        onChange={({ target: { value: text } }) => {
          const { value: read, problem } = readSetting(name, format, text.trim());
          setTyped({ text, problem });
          if (!problem) onChange(read);
        }}
      />
      {typed?.problem && (
        <p role="alert" className="pt-1 text-status-danger text-xs">
          {typed.problem}
        </p>
      )}
    </>
  );
}
