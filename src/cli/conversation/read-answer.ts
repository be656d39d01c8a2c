import { mentionOf, typedMention } from "@/core/conversation/mentions";
import { openPrompt } from "../output/ask";
import { type Part, plain, stderr } from "../output/terminal";

export type PathCompleter = (typed: string) => Promise<string[]>;

export function optionLines(options: string[]): Part[][] {
  return options.map((option, index): Part[] => [["cyan", `  ${index + 1}. `], option]);
}

/** A number alone stands for that suggestion, unless it is itself one of them. */
export function chosenAnswer(typed: string, options: string[]): string {
  const answer = typed.trim();
  return /^\d$/.test(answer) && !options.includes(answer) ? (options[Number(answer) - 1] ?? answer) : answer;
}

/** One line from the terminal, in which Tab completes @file. Null after Ctrl+C, Ctrl+D or the signal. */
export async function readLine(complete: PathCompleter, signal?: AbortSignal): Promise<string | null> {
  async function completer(line: string): Promise<[string[], string]> {
    const typed = typedMention(line);
    if (typed === null) return [[], line];
    const paths = await complete(typed).catch(() => []);
    return [paths.map((path) => plain(mentionOf(path))), `@${typed}`];
  }
  const { reader, ask } = openPrompt(completer);
  // A pasted paragraph arrives as several lines at once, and is one answer.
  const rest: string[] = [];
  reader.on("line", (line) => rest.push(line));
  const first = await ask("> ", signal);
  const unfinished = reader.line;
  reader.close();
  if (first === null || unfinished) stderr.line();
  return first === null ? null : [first, ...rest, unfinished].join("\n").trim();
}
