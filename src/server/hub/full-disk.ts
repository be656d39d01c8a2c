import { messageOf } from "@/core/errors";

export function isFullDisk(error: unknown): boolean {
  return /no space left on device|out of diskspace|disk quota exceeded/i.test(messageOf(error));
}

/** A full disk on the server is no job's fault. Thrown on, it leaves the run as it was, and the step is tried again. */
export function rethrowIfDiskIsFull(error: unknown): void {
  if (isFullDisk(error)) throw error;
}
