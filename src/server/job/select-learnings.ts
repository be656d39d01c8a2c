import type pg from "pg";
import type { StoryState } from "@/core/engine/state";

const QUERY = `
  SELECT left(text, 1000) AS text FROM (
    (SELECT text, 1 AS rank, "createdAt" FROM "Learning"
      WHERE "runId" = $2 AND "storyKey" = $3 ORDER BY "createdAt" DESC LIMIT 2)
    UNION ALL (SELECT text, 2, "createdAt" FROM "Learning"
      WHERE "projectId" = $1 AND "runId" IS NULL ORDER BY "createdAt" DESC LIMIT 10)
    UNION ALL (SELECT text, 3, "createdAt" FROM "Learning"
      WHERE "runId" = $2 AND "storyKey" = ANY($4) ORDER BY "createdAt" DESC LIMIT 5)
    UNION ALL (SELECT text, 4, "createdAt" FROM "Learning"
      WHERE "projectId" = $1 ORDER BY "createdAt" DESC LIMIT 30)
  ) AS found ORDER BY rank, "createdAt" DESC`;

/** The most relevant first: the story's own, what people wrote, its dependencies', then the project's latest. */
export async function selectLearnings(
  pool: pg.Pool,
  projectId: string,
  runId: string,
  story: StoryState,
): Promise<string[]> {
  const values = [projectId, runId, story.key, story.definition.dependsOn.slice(-20)];
  const { rows } = await pool.query<{ text: string }>({ name: "select-learnings", text: QUERY, values });
  return rows.map(({ text }) => text);
}
