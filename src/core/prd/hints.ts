import { listSome } from "../text";
import { quote } from "./refusal";
import type { PrdStory } from "./types";

export interface Hint {
  kind: "no_criteria" | "uncheckable" | "too_big";
  text: string;
}

const MAX_CRITERIA = 12;
const MAX_CHARACTERS = 6_000;

const VAGUE =
  /\b(?:(?:it|everything) works\W*$|works? (?:well|fine|correctly|properly|as (?:expected|intended))|looks? (?:good|nice|great|right|modern|professional)|(?:is|are|be|feels?) (?:very |reasonably )?(?:fast|quick|clean|nice|good|better|robust|scalable|secure|performant|maintainable|efficient|smooth|polished|beautiful|elegant)(?=\W*$| and )|user[- ]friendly|intuitive|easy to (?:use|understand|read)|(?:good|great|better) (?:ux|user experience|performance)|high[- ]quality|best practices|production[- ]ready|no bugs|(?:all )?edge cases(?: are handled)?\W*$)/i;
/** A figure, a piece of code or a quoted text gives an agent something to test against. */
const CONCRETE = /\d|`|"[^"]+"/;
const NEEDS_PERSON =
  /\b(?:manually (?:test|verif|check|review)\w*|(?:tested|verified|checked|reviewed) (?:manually|by hand)|(?:approved|signed off) by|sign-?off from)/i;
const SWEEPING =
  /\b(?:build|implement|rewrite|refactor|redesign|migrate|port) (?:everything|(?:the|an?) (?:entire|whole) )/i;

function sizeOf({ title, description, acceptanceCriteria }: PrdStory): string | null {
  if (acceptanceCriteria.length > MAX_CRITERIA) return `It has ${acceptanceCriteria.length} criteria`;
  const length = acceptanceCriteria.reduce((sum, criterion) => sum + criterion.length, description.length);
  if (length > MAX_CHARACTERS) return `Its text has ${length.toLocaleString("en")} characters`;
  return SWEEPING.test(title) ? "Its title takes on the whole of something" : null;
}

/** What is likely to waste an agent's time. These are rules of thumb, and their words are English. */
export function hintsFor(story: PrdStory): Hint[] {
  if (story.passes) return [];
  const hints: Hint[] = [];
  if (story.acceptanceCriteria.length + story.checks.length === 0) {
    hints.push({ kind: "no_criteria", text: "It has no criteria, so the agent decides what done means." });
  }
  for (const criterion of story.acceptanceCriteria) {
    if (NEEDS_PERSON.test(criterion)) {
      hints.push({ kind: "uncheckable", text: `${quote(criterion)} needs a person, and the agent works alone.` });
    } else if (VAGUE.test(criterion) && !CONCRETE.test(criterion)) {
      hints.push({ kind: "uncheckable", text: `${quote(criterion)} cannot be checked. Say what a test would see.` });
    }
  }
  const size = sizeOf(story);
  if (size) hints.push({ kind: "too_big", text: `${size}, which may be too much for one context. Split it.` });
  return hints;
}

const SUMMARIES: Record<Hint["kind"], string> = {
  no_criteria: "No criteria, so the agent decides what done means",
  uncheckable: "Criteria that cannot be checked",
  too_big: "Perhaps too big for one context",
};

/** At most one sentence for each kind of hint, however many stories there are. */
export function summariseHints(stories: { key: string; definition: PrdStory }[]): string[] {
  const hinted = stories.map(({ key, definition }) => ({ key, hints: hintsFor(definition) }));
  return Object.entries(SUMMARIES).flatMap(([kind, summary]) => {
    const keys = hinted.filter(({ hints }) => hints.some((hint) => hint.kind === kind)).map(({ key }) => key);
    return keys.length > 0 ? [`${summary}: ${listSome(keys)}.`] : [];
  });
}
