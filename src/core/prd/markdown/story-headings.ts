import { type DraftStory, draftStory } from "../draft";
import { limitStories } from "../limits";
import { meaningOf } from "../spellings";
import { isDone, type StateText, Vocabulary } from "../state";
import { oneLine, titleFrom } from "../values";
import { readBody } from "./body";
import type { Line } from "./lines";
import { ancestorsOf, nameOf, type Section } from "./sections";
import { boxOf } from "./syntax";

/** "✅", "(done)" or "[DONE]" at either end of a heading. The bare word may well be part of the title. */
const HEADING_STATE =
  /^[✅⬜☑☐]|(?:[✅⬜☑☐](?: ?(?:done|completed?))?|(?<=[([])(?:done|completed?|todo|pending)(?=[)\]]$))(?=(?:[)\]]|\uFE0F)?$)/iu;

/** The sections that are stories beyond doubt: by their id, or by their criteria. */
export function findStorySections(sections: Section[]): Section[] {
  const isSure = (section: Section) => {
    const kind = kindOf(section);
    if (kind === "task") return isInStoryList(section) || (section.hasCriteria && section.parent);
    return kind === "story" || (!kind && section.hasCriteria && isInStoryList(section));
  };
  const named = sections.filter(isSure);
  // "Overview" may have success criteria too, so criteria alone count only among stories, or where there are no others.
  const namedParents = new Set(named.map(({ parent }) => parent).filter((parent) => parent?.parent));
  const unnamed = sections.filter((section) => section.hasCriteria && section.parent && !kindOf(section));
  const alone = unnamed.length > 1 ? unnamed.filter((section) => !meaningOf("document", nameOf(section))) : [];
  const sure = new Set([
    ...named,
    ...(named.length > 0 ? unnamed.filter(({ parent }) => namedParents.has(parent)) : alone),
  ]);
  const prefixes = new Set([...sure].map(({ titled }) => titled?.prefix));
  const parents = new Set([...sure].map(({ parent }) => parent));
  const plainParents = new Set(
    [...sure].filter((section) => !kindOf(section) && isInStoryList(section)).map(({ parent }) => parent),
  );
  const isAlike = (section: Section) =>
    plainParents.has(section.parent) ||
    (kindOf(section) === "task" && (prefixes.has(section.titled?.prefix) || parents.has(section.parent)));
  return withoutNesting(sections.filter((section) => sure.has(section) || isAlike(section)));
}

/** For a file with no sure stories: headings with an id, else those below "User stories". */
export function guessStorySections(sections: Section[]): Section[] {
  const numbered = sections.filter((section) => kindOf(section) === "task" && section.parent);
  return withoutNesting(numbered.length > 0 ? numbered : sections.filter(isInStoryList));
}

function kindOf({ titled }: Section): "story" | "task" | "other" | undefined {
  if (!titled?.prefix) return undefined;
  return meaningOf("prefix", titled.prefix) ?? meaningOf("prefix", titled.prefix.split("-")[0] ?? "") ?? "task";
}

function isInStoryList({ parent }: Section): boolean {
  return parent !== undefined && meaningOf("list", nameOf(parent)) === "stories";
}

/** Inside a story, "Task 1" is a part of it. Any other section with stories inside is only their group. */
function withoutNesting(candidates: Section[]): Section[] {
  const isPart = (section: Section) =>
    kindOf(section) !== "story" && ancestorsOf(section.parent).some((outer) => kindOf(outer) === "story");
  const wholes = candidates.filter((section) => !isPart(section));
  const groups = new Set(wholes.flatMap((section) => ancestorsOf(section.parent)));
  return wholes.filter((section) => !groups.has(section));
}

/** `listed` is the stories of an overview in the same file, a table or a checklist, which may hold their state. */
export function readStorySections(
  sections: Section[],
  lines: Line[],
  listed: DraftStory[],
  newline: string,
): DraftStory[] {
  limitStories(sections.map(({ heading }) => heading));
  const overview = new Map(listed.map((story) => [story.id, story]));
  const read = sections.map((section) => {
    const body = readBody(lines.slice(section.start, section.end));
    return { section, body, state: body.state ?? headingState(section.heading) };
  });
  const words = { open: "pending", done: "done" };
  const inBodies = new Vocabulary(
    read.flatMap(({ body }) => body.state ?? []),
    words,
  );
  const inHeadings = new Vocabulary([], words);

  return read.map(({ section, body, state }) => {
    const { heading } = section;
    const { id, title } = readHeading(section, body.state !== undefined);
    const story = draftStory({
      ...body.story,
      id,
      title: title || titleFrom(body.story.description) || id,
      offset: heading.offset,
      source: { kind: "section", head: [heading], body: lines.slice(section.start, section.end), fields: body.fields },
    });
    const row = overview.get(id);
    if (row && story.dependsOn.length === 0) story.dependsOn = row.dependsOn;
    story.priority ??= row?.priority ?? null;
    const box = boxOf(heading);
    if (state) return { ...story, passes: isDone(state), marks: [(body.state ? inBodies : inHeadings).mark(state)] };
    if (box) return { ...story, passes: box.isTicked, marks: [box.mark] };
    if (row?.marks.length) return { ...story, passes: row.passes, marks: row.marks };
    if (body.boxes.length > 0) {
      return {
        ...story,
        passes: body.boxes.every(({ isTicked }) => isTicked),
        marks: body.boxes.map(({ mark }) => mark),
      };
    }
    const last =
      lines.slice(section.start - 1, section.end).findLast((line) => line.raw.trim() && line.kind !== "rule") ??
      heading;
    const start = `${newline}${newline}**Status:** `;
    const [done, open] = [inBodies.done ?? words.done, inBodies.open ?? words.open];
    return {
      ...story,
      marks: [{ offset: last.offset + last.raw.length, length: 0, done: start + done, open: start + open }],
    };
  });
}

function readHeading({ heading, titled }: Section, hasStatusLine: boolean): { id: string; title: string } {
  const text = titled?.title ?? boxOf(heading)?.text ?? heading.content;
  const bare = hasStatusLine ? text : text.replace(HEADING_STATE, "");
  const title =
    bare === text
      ? text
      : bare
          .replace(/\(\)$|\[\]$|\uFE0F/g, "")
          .trimEnd()
          .replace(/ [-–—]$/, "");
  return { id: titled?.id ?? "", title: oneLine(title) };
}

function headingState({ content, contentOffset }: Line): StateText | undefined {
  const match = HEADING_STATE.exec(content);
  return match ? { value: match[0], source: match[0], offset: contentOffset + match.index } : undefined;
}
