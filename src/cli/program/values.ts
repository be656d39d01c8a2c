import { InvalidArgumentError } from "commander";
import { parseDuration } from "@/core/format";

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from ${min} to ${max}.`);
  };
}

export function dollars(text: string): number {
  const amount = /^\$?(\d+(\.\d*)?|\.\d+)$/.test(text) ? Number(text.replace("$", "")) : 0;
  if (amount > 0) return amount;
  throw new InvalidArgumentError("Use an amount of US dollars above 0, such as 12.50.");
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === null) throw new InvalidArgumentError("Use a time with its unit, such as 2h, 1h30m, 90s or 500ms.");
  return ms;
}

export function timeLimit(text: string): number {
  const ms = duration(text);
  if (ms === 0) throw new InvalidArgumentError("A limit cannot be switched off. Use a time above 0.");
  return ms;
}

/** An unset shell variable must not pass for a command. */
export function filled(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("It is empty.");
  return text.trim();
}

export function repeated(text: string, earlier: string[] = []): string[] {
  filled(text);
  return [...earlier, text];
}

export function commaSeparated(text: string, earlier: string[] = []): string[] {
  const items = text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
  // As from an unset shell variable. Selecting nothing must not turn into selecting everything.
  if (items.length === 0) throw new InvalidArgumentError("It is empty.");
  return [...earlier, ...items];
}
