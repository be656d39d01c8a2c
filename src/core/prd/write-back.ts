import type { Mark } from "./draft";
import { readDraft } from "./read";
import { explainRefusal } from "./refusal";
import type { PrdFile } from "./types";

interface StoryMark extends Mark {
  storyId: string;
  passes: boolean;
}

/** Each landing edits the result of an earlier one, so remembering where the marks lie spares it a parse. */
const recent: (PrdFile & { marks: StoryMark[] })[] = [];
const MAX_RECENT = 8;

/** Marks stories done or open in the file's own spelling and changes no other byte. Ids that it lacks are passed over. */
export function setPasses(file: PrdFile, storyIds: string[], passes: boolean): string {
  if (storyIds.length === 0) return file.text;
  const ids = new Set(storyIds);
  const pieces: string[] = [];
  let [copiedTo, shift] = [0, 0];
  const marks = marksOf(file).map((mark) => {
    const offset = mark.offset + shift;
    const { storyId, done, open, length } = mark;
    // Spelled out, because a spread takes ten times as long, and this runs for each story at each landing.
    if (mark.passes === passes || !ids.has(storyId))
      return { offset, length, done, open, storyId, passes: mark.passes };
    const replacement = passes ? done : open;
    pieces.push(file.text.slice(copiedTo, mark.offset), replacement);
    copiedTo = mark.offset + mark.length;
    shift += replacement.length - mark.length;
    return { offset, length: replacement.length, done, open, storyId, passes };
  });
  if (pieces.length === 0) return file.text;
  const text = [...pieces, file.text.slice(copiedTo)].join("");
  remember({ path: file.path, text }, marks);
  return text;
}

function marksOf(file: PrdFile): StoryMark[] {
  const known = recent.find(({ path, text }) => path === file.path && text === file.text);
  if (known) return known.marks;
  const marks = explainRefusal(file, () => readDraft(file))
    .stories.flatMap(({ id, passes, marks }) => marks.map((mark) => ({ ...mark, storyId: id, passes })))
    .sort((a, b) => a.offset - b.offset);
  remember(file, marks);
  return marks;
}

function remember({ path, text }: PrdFile, marks: StoryMark[]): void {
  recent.unshift({ path, text, marks });
  recent.splice(MAX_RECENT);
}
