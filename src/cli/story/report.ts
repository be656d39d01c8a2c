import { hintsFor } from "@/core/prd/hints";
import { EXIT, type ExitCode } from "../exit";
import { type Part, progressOutput, stdout } from "../output/terminal";
import type { StoryPlaceFlags } from "../program/prd-commands";
import type { PlacedStory } from "./place";

/** Prints `lines`, then the hints for `stories`; and with --json, those stories. */
export function report(flags: StoryPlaceFlags, lines: Part[][], stories: PlacedStory[]): ExitCode {
  const hinted = stories.map((story) => ({ ...story, hints: hintsFor(story) }));
  const hints = hinted.flatMap(({ id, hints }) =>
    hints.map(({ text }): Part[] => [["yellow", "hint: "], `${id}: ${text}`]),
  );
  progressOutput(flags).lines([...lines, ...hints]);
  if (flags.json) stdout.json({ stories: hinted });
  return EXIT.ok;
}
