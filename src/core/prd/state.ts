import type { Located, Mark } from "./draft";
import { quote, Refusal } from "./refusal";
import { isBlank, meaningOf, meaningOfPhrase } from "./spellings";

/** A done flag or status as it stands in the file: `source` is its very text, with JSON's quotes. */
export interface StateText extends Located<string> {
  source: string;
}

/** Open, then done. The first pair with a word gives its opposite in a file that does not show one. */
const OPPOSITES = [
  ["pending", "done"],
  ["false", "true"],
  ["no", "yes"],
  ["n", "y"],
  ["0", "1"],
  ["open", "closed"],
  ["incomplete", "complete"],
  ["[ ]", "[x]"],
  ["⬜", "✅"],
  ["☐", "☑"],
  ["🔴", "🟢"],
] as const;

export function isDone({ value, offset }: Located<string>): boolean {
  if (isBlank(value)) return false;
  const state = meaningOfPhrase("state", value);
  if (state === "dropped") {
    throw new Refusal(offset, `A story that is ${quote(value)} is neither open nor done. Remove it, or mark it done.`);
  }
  if (!state) throw new Refusal(offset, `It is not clear whether ${quote(value)} means done. Use "done" or "pending".`);
  return state === "done";
}

/** The words that a file's stories use for their state, so that a change is written in the same ones. */
export class Vocabulary {
  readonly done: string | undefined;
  readonly open: string | undefined;

  constructor(
    states: StateText[],
    private readonly fallback: { open: string; done: string },
  ) {
    // "Done (3 March)" is no model for another story.
    const bare = states.filter(({ value }) => /^\d$|^\D*$/.test(value) && meaningOf("state", value));
    this.done = bare.find(({ value }) => meaningOf("state", value) === "done")?.source;
    this.open = bare.find(({ value }) => meaningOf("state", value) === "fresh")?.source;
  }

  mark(state: StateText): Mark {
    const { offset, source } = state;
    return isDone(state)
      ? { offset, length: source.length, done: source, open: this.open ?? this.opposite(state, "open") }
      : { offset, length: source.length, done: this.done ?? this.opposite(state, "done"), open: source };
  }

  private opposite({ value, source }: StateText, wanted: "open" | "done"): string {
    const pair = OPPOSITES.find((words) => words.some((word) => word === value.toLowerCase()));
    if (!pair && isBlank(value)) return this.fallback[wanted];
    const word = (pair ?? OPPOSITES[0])[wanted === "done" ? 1 : 0];
    const cased = inCaseOf(value, word);
    return source.startsWith('"') ? `"${cased}"` : cased;
  }
}

function inCaseOf(model: string, word: string): string {
  if (/\p{Lu}/u.test(model) && !/\p{Ll}/u.test(model)) return word.toUpperCase();
  return /^\P{L}*\p{Lu}/u.test(model) ? word.charAt(0).toUpperCase() + word.slice(1) : word;
}
