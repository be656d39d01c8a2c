import { pluralise } from "@/core/format";
import { rangeOfChanges } from "@/protocol/changes";
import { EXIT } from "../exit";
import { type Part, stdout } from "../output/terminal";
import { openRun } from "../run/open-run";

function colour(line: string): Part[] {
  if (line.startsWith("+")) return [["green", line]];
  return line.startsWith("-") ? [["red", line]] : [line];
}

export default async function diff(runName: string | undefined, { story }: { story?: string }) {
  const { server, detail } = await openRun(runName);
  const run = detail.run.id;
  const range = rangeOfChanges(detail, story);
  const { files = [], fileCount = 0 } = range ? await server.api.diff.files.query({ run, ...range }) : {};
  if (fileCount === 0) stdout.line("There are no changes.");
  for (const { path, oldPath, status, kind, modeChange, before, after } of files) {
    const facts = [status === "renamed" ? `renamed from ${oldPath}` : status, kind !== "text" && kind, modeChange];
    stdout.line(["bold", path], ` (${facts.filter(Boolean).join(", ")})`);
    if (kind === "text") {
      const { hunks, cut } = await server.api.diff.file.query({ run, before, after });
      for (const { newStart, heading, lines } of hunks)
        stdout.lines([[["cyan", `@@ line ${newStart}`], heading ? ` ${heading}` : ""], ...lines.map(colour)]);
      if (cut) stdout.line(["yellow", "The rest of this file's changes is left out."]);
    }
    stdout.line();
    await stdout.flushed();
    if (stdout.isClosed) break;
  }
  if (fileCount > files.length) stdout.line(["yellow", `Left out: ${pluralise(fileCount - files.length, "file")}.`]);
  return EXIT.ok;
}
