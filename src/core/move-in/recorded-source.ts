import type { Source } from "./takeover";

/** What a survey has read of a source: enough to make the same survey again elsewhere. */
export interface Recording {
  paths: string[];
  files: { path: string; text: string }[];
}

export function record(source: Source): { source: Source; recording: Recording } {
  const recording: Recording = { paths: source.paths, files: [] };
  async function read(path: string) {
    const text = await source.read(path);
    if (text !== null && !recording.files.some((file) => file.path === path)) recording.files.push({ path, text });
    return text;
  }
  return { source: { paths: source.paths, read }, recording };
}

export function replay({ paths, files }: Recording): Source {
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  return { paths, read: async (path) => texts.get(path) ?? null };
}
