const MENTION = /(?<![^\s(])@(?:"([^"\n]+)"|([^\s"]+))/g;
const CLOSING_PUNCTUATION = ".,;:!?)'";
const MAX_MENTIONS = 50;

/** How a path is written in a message. */
export function mentionOf(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`;
}

function withoutPunctuation(word: string): string {
  let end = word.length;
  while (end > 0 && CLOSING_PUNCTUATION.includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

/** The files that a message points at. Any other word after an @, such as a person or a package, is just text. */
export function findMentions(text: string, paths: ReadonlySet<string>): string[] {
  const named = [...text.matchAll(MENTION)].flatMap(([, quoted, bare = ""]) => {
    const word = (quoted ?? bare).replace(/^\.\//, "");
    return [word, withoutPunctuation(word)].find((path) => paths.has(path)) ?? [];
  });
  return [...new Set(named)].slice(0, MAX_MENTIONS);
}

/** The start of a path, if that is what the text ends with. */
export function typedMention(text: string): string | null {
  return /(?<![^\s(])@([^\s"]{0,200})$/.exec(text.slice(-202))?.[1] ?? null;
}

/** Paths that start with what was typed, then file names that do, then paths that hold it. The shortest first. */
export function completePath(typed: string, paths: readonly string[], most: number): string[] {
  const wanted = typed.toLowerCase();
  return paths
    .flatMap((path) => {
      const folded = path.toLowerCase();
      const fits = [folded.startsWith(wanted), folded.includes(`/${wanted}`), folded.includes(wanted)];
      return fits.includes(true) ? [{ path, rank: fits.indexOf(true) }] : [];
    })
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .slice(0, most)
    .map(({ path }) => path);
}
