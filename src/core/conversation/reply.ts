import { keepStart, oneLine, unixLines } from "../text";

const MAX_OPTIONS = 6;
const OPTION_BYTES = 300;

const PLACEHOLDER = "QUESTION";
/** For prompts. An agent that echoes it has not asked anything. */
export const QUESTION_EXAMPLE = `<question>${PLACEHOLDER}<option>ANSWER</option><option>ANSWER</option></question>`;

/** An agent's final message, taken apart. */
export interface Reply {
  /** What is outside the blocks. */
  text: string;
  question: { text: string; options: string[] } | null;
  draft: string | null;
}

/** Models like to put a block in a code fence. */
function joinAround(before: string, after: string): string {
  const [head, tail] = [before.trimEnd(), after.trimStart()];
  const fence = /(?:^|\n)```\w*$/.exec(head);
  const isFenced = fence && /^```(?:\n|$)/.test(tail);
  return isFenced ? `${head.slice(0, fence.index)}\n\n${tail.slice(3).trimStart()}` : `${head}\n\n${tail}`;
}

function unfence(text: string): string {
  const opening = /^(`{3,})\w*\n/.exec(text);
  const closing = `\n${opening?.[1]}`;
  return opening && text.endsWith(closing) ? text.slice(opening[0].length, -closing.length) : text;
}

/** From the first line that opens it to the last that closes it, since a draft may well speak of its own tags. */
function cutDraft(message: string): { draft: string | null; rest: string } {
  const start = /^ {0,3}<draft>/m.exec(message);
  const end = message.lastIndexOf("</draft>");
  if (!start || end < start.index) return { draft: null, rest: message };
  return {
    draft: unfence(message.slice(start.index + start[0].length, end).trim()) || null,
    rest: joinAround(message.slice(0, start.index), message.slice(end + "</draft>".length)),
  };
}

function readQuestion(block: string): Reply["question"] {
  const [lead = "", ...parts] = block.split("<option>");
  const text = lead.trim();
  if (text === "" || text === PLACEHOLDER) return null;
  const options = parts.map((part) => keepStart(oneLine(part.split("</option>")[0] ?? ""), OPTION_BYTES));
  return { text, options: [...new Set(options.filter(Boolean))].slice(0, MAX_OPTIONS) };
}

/** The last question block counts, if it ends a line: within a sentence it is only being talked about. */
export function readReply(finalMessage: string): Reply {
  const { draft, rest } = cutDraft(unixLines(finalMessage));
  const end = rest.lastIndexOf("</question>");
  const start = rest.lastIndexOf("<question>", end);
  const after = rest.slice(end + "</question>".length);
  const isBlock = end >= 0 && start >= 0 && /^[ \t]*(?:\n|$)/.test(after);
  const question = isBlock ? readQuestion(rest.slice(start + "<question>".length, end)) : null;
  return { text: (question ? joinAround(rest.slice(0, start), after) : rest).trim(), question, draft };
}
