import type { PrdStory } from "@/core/prd/types";
import { declaresDependencies, planRounds } from "@/core/writing/saving";
import type { Database } from "../database/client";

const SAMPLE = 50;

/** Of the project's latest stories, from the first iteration to the landing. Null while none has landed. */
async function medianStoryMs(db: Database, projectId: string): Promise<number | null> {
  const landed = await db.story.findMany({
    where: { run: { projectId }, commit: { not: null }, startedAt: { not: null }, endedAt: { not: null } },
    select: { startedAt: true, endedAt: true },
    orderBy: { endedAt: "desc" },
    take: SAMPLE,
  });
  const times = landed.map(({ startedAt, endedAt }) => Number(endedAt) - Number(startedAt)).sort((a, b) => a - b);
  return times[Math.floor(times.length / 2)] ?? null;
}

/** How many rounds a run takes now, and how it would go with the change. */
export async function estimateSaving(
  db: Database,
  projectId: string,
  parallel: number,
  { before, after }: { before: PrdStory[]; after: PrdStory[] },
) {
  return {
    parallel,
    roundsBefore: planRounds(before, declaresDependencies(before) ? parallel : 1).length,
    rounds: planRounds(after, parallel),
    storyMs: await medianStoryMs(db, projectId),
  };
}
