import { repositoryPathSchema } from "../checks";
import { readPatterns } from "../progress";
import { cleanText } from "../text";
import type { FoundFile, Source, Takeover } from "./takeover";

/** Without what an editor adds. Null, and named as unused, if it cannot be read. */
export async function readFile(takeover: Takeover, source: Source, path: string): Promise<FoundFile | null> {
  let file: FoundFile | null = null;
  await takeover.attempt(path, async () => {
    const text = await source.read(path);
    file = text === null ? null : { path, text: cleanText(text) };
  });
  return file;
}

/** Of the places where a tool looks, the one that it would use. */
export async function firstFile(takeover: Takeover, source: Source, paths: string[]): Promise<FoundFile | null> {
  const [first, ...others] = paths.filter((path) => source.paths.includes(path));
  for (const other of others) takeover.skip(other, `${first} goes before it`);
  return first === undefined ? null : readFile(takeover, source, first);
}

/** A file that a key names. */
export async function readAt(takeover: Takeover, source: Source, named: { path: string; place: string }) {
  const path = repositoryPathSchema.safeParse(named.path).data;
  const file = path === undefined ? null : await readFile(takeover, source, path);
  if (!file) takeover.skip(named.place, path === undefined ? "It points outside this folder" : `There is no ${path}`);
  return file;
}

/** Its lasting lessons become the project's. The file itself stays where it is, and runs append to it. */
export async function takeProgress(takeover: Takeover, source: Source, path: string): Promise<void> {
  const file = await readFile(takeover, source, path);
  if (!file || takeover.learnings.some((known) => known.path === path)) return;
  const text = readPatterns(file.text);
  if (text) takeover.learnings.push({ path, text });
  else takeover.skip(path, 'It has nothing under "## Codebase Patterns" to make a learning of, and stays as it is');
}
