import { hasPassed } from "@/core/checks";
import type { JobResult } from "@/protocol/job-result";
import { readVitals } from "../link/vitals";
import { MEGABYTE } from "./job-limits";

function hasFailed(result: JobResult): boolean {
  if (result.kind === "checks") return !result.checks.every(hasPassed);
  return result.kind === "fault" ? result.code === "setup" : result.end === "exited" && result.exitCode !== 0;
}

/** A command that fails on a full disk says nothing about the story, and must not use up its attempts. */
export function blameFullDisk(result: JobResult, folder: string): JobResult {
  if (!hasFailed(result) || readVitals(folder).disk.freeBytes >= MEGABYTE) return result;
  const message = `The job failed while the worker's disk was full, in ${folder}.`;
  return { kind: "fault", code: "workspace", message };
}
