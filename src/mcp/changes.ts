import { pluralise } from "@/core/format";
import { keepStart } from "@/core/text";
import { rangeOfChanges } from "@/protocol/changes";
import type { Api } from "./tool";

// It goes into a model's context.
const MAX_FILES_LISTED = 100;
const MAX_FILES_SHOWN = 10;
const MAX_BYTES = 40_000;

export async function readChanges(api: Api, input: { run: string; story?: string; path?: string }): Promise<string> {
  const detail = await api.run.get.query({ run: input.run });
  const run = detail.run.id;
  const range = rangeOfChanges(detail, input.story);
  const { files, fileCount } = range ? await api.diff.files.query({ run, ...range }) : { files: [], fileCount: 0 };
  const listed = files
    .filter(({ path }) => path === (input.path ?? path))
    .sort((a, b) => Number(a.kind !== "text") - Number(b.kind !== "text"))
    .slice(0, MAX_FILES_LISTED);
  const bytesEach = Math.floor(MAX_BYTES / Math.min(listed.length, MAX_FILES_SHOWN));
  const sections = await Promise.all(
    listed.map(async ({ path, status, kind, added, removed, before, after }, index) => {
      const heading = `## ${path} (${status}, ${kind === "text" ? `+${added} -${removed}` : kind})`;
      if (kind !== "text" || index >= MAX_FILES_SHOWN) return heading;
      const { hunks } = await api.diff.file.query({ run, before, after });
      const text = hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]).join("\n");
      return `${heading}\n${keepStart(text, bytesEach)}`;
    }),
  );
  if (listed.length > MAX_FILES_SHOWN) sections.push(`${pluralise(fileCount, "file")} in all. Set "path" to read one.`);
  return sections.join("\n\n") || "There are no changes.";
}
