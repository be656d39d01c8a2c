import type { DraftStory } from "./draft";

/** Ids come from titles rather than positions, so that adding or moving a story renames no other. */
export function fillInIds(stories: DraftStory[]): void {
  const uses = new Map<string, number>();
  for (const story of stories) {
    if (story.id) continue;
    const id = madeUpId(story.title);
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    story.id = use === 1 ? id : `${id}-${use}`;
  }
}

export function madeUpId(title: string): string {
  return `S-${hash(title.normalize("NFC").toLowerCase())}`;
}

export function isMadeUpId(id: string): boolean {
  return /^S-[\da-f]{6}(-\d+)?$/.test(id);
}

/** FNV-1a, cut to six hexadecimal digits. */
function hash(text: string): string {
  let sum = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193);
  return (sum >>> 8).toString(16).padStart(6, "0");
}
