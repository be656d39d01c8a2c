import PQueue from "p-queue";

const turns = new PQueue({ concurrency: 1 });

/** A backup, and whatever deletes hubs or kept files, take turns. Or a backup could hold rows whose files are gone. */
export function inTurnWithBackups<Result>(task: () => Promise<Result>): Promise<Result> {
  return turns.add(task);
}
