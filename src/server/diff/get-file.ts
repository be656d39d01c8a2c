import { redactText } from "@/core/secrets/redact";
import { runInputSchema } from "@/protocol/inputs";
import { commitSchema } from "@/protocol/worker";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";
import { openHubWith } from "./open-hub";
import { PLAIN_DIFF, readGit } from "./read-git";
import { readSecretValues } from "./secrets";

const MAX_BYTES = 1024 * 1024;
const MAX_LINES = 5_000;
const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/s;

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** The enclosing function, as git guesses it. */
  heading?: string;
  /** Each starts with "+", "-", " " or, for a remark, "\". */
  lines: string[];
}

/** One file's changes. It is named by its two blobs, so the answer never changes and no path reaches git. */
export const getFileDiff = defineOperation({
  permission: "read",
  input: runInputSchema
    .extend({ before: commitSchema.nullable(), after: commitSchema.nullable() })
    .refine(({ before, after }) => before || after, "Name the file before or after the change"),
  async run(context, { run, before, after }): Promise<{ hunks: Hunk[]; cut: boolean }> {
    const hub = await openHubWith(context, run, "blob", [before, after]);
    const { id, projectId } = await findRun(context.db, run);
    const secrets = await readSecretValues(context, id, projectId);
    const blobs = [before, after].filter((blob) => blob !== null);
    const command = before && after ? ["diff", ...PLAIN_DIFF] : ["cat-file", "blob"];
    const output = await readGit(hub, [...command, ...blobs], MAX_BYTES);
    const all = redactText(output.bytes.toString(), secrets).split(/\r?\n/);
    if (all.at(-1) === "") all.pop();
    const lines = all.slice(0, MAX_LINES);
    const hunks = before && after ? parseHunks(lines) : wholeFile(lines, after ? "+" : "-");
    return { hunks, cut: output.cut || all.length > MAX_LINES };
  },
});

function wholeFile(lines: string[], sign: string): Hunk[] {
  return lines.length ? [{ oldStart: 1, newStart: 1, lines: lines.map((line) => sign + line) }] : [];
}

function parseHunks(lines: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of lines) {
    const header = HUNK_HEADER.exec(line);
    if (header) hunks.push({ oldStart: Number(header[1]), newStart: Number(header[2]), heading: header[3], lines: [] });
    else hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}
