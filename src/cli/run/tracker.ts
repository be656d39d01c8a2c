import { nameTrackerPrd } from "@/core/tracker/naming";
import { type TrackerQuery, trackerQuerySchema } from "@/core/tracker/query";
import { badInput } from "../failures";
import type { RunFlags } from "../program/run-flags";

/** The tracker that the flags name or imply, and what its branch is named after. Null for a PRD file. */
export function readTracker(
  flags: RunFlags,
): { tracker: TrackerQuery; prd: { name: string; branchName: null } } | null {
  const { milestone, issue: numbers, label: labels } = flags;
  const epics = [...(flags.epic ?? []), ...(flags.epics ?? [])];
  const implied = [
    flags.tracker,
    flags.prd && "prd",
    epics.length > 0 && "beads",
    (milestone ?? numbers) !== undefined && "issues",
  ];
  const [kind, other] = new Set(implied.filter(Boolean));
  if (other) {
    throw badInput(
      `These flags name both "${kind}" and "${other}". --prd is for a file, --epic for beads, and --milestone and --issue for issues.`,
    );
  }
  if (kind === "prd") return null;
  const { data: tracker, error } = trackerQuerySchema.safeParse({ kind, epics, labels, milestone, numbers });
  if (!tracker) throw badInput(`${error.issues[0]?.message}.`);
  return { tracker, prd: { name: nameTrackerPrd(tracker).name, branchName: null } };
}
