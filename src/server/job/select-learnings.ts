import type { StoryState } from "@/core/engine/state";
import type { Database } from "../database/client";

/** The most relevant first: the story's own, what people wrote, its dependencies', then the project's latest. */
export async function selectLearnings(
  db: Database,
  projectId: string,
  runId: string,
  story: StoryState,
): Promise<string[]> {
  const dependencies = story.definition.dependsOn.slice(-20);
  const rows = await db.$queryRaw<{ text: string }[]>`
    SELECT left(text, 1000) AS text FROM (
      (SELECT text, 1 AS rank, "createdAt" FROM "Learning"
        WHERE "runId" = ${runId} AND "storyKey" = ${story.key} ORDER BY "createdAt" DESC LIMIT 2)
      UNION ALL (SELECT text, 2, "createdAt" FROM "Learning"
        WHERE "projectId" = ${projectId} AND "runId" IS NULL ORDER BY "createdAt" DESC LIMIT 10)
      UNION ALL (SELECT text, 3, "createdAt" FROM "Learning"
        WHERE "runId" = ${runId} AND "storyKey" = ANY(${dependencies}::text[]) ORDER BY "createdAt" DESC LIMIT 5)
      UNION ALL (SELECT text, 4, "createdAt" FROM "Learning"
        WHERE "projectId" = ${projectId} ORDER BY "createdAt" DESC LIMIT 30)
    ) AS found ORDER BY rank, "createdAt" DESC`;
  return rows.map(({ text }) => text);
}
