import type pg from "pg";
import type { StoryState } from "@/core/engine/state";
import { holdsSecrets } from "@/core/project/secrets";
import type { Settings } from "@/core/settings";
import type { JobSpec } from "@/protocol/job";

const IS_WANTED = `NOT ($5 AND "isByMember")`;

const QUERY = `
  SELECT left(text, 1000) AS text FROM (
    (SELECT text, 1 AS rank, "createdAt" FROM "Learning"
      WHERE "runId" = $2 AND "storyKey" = $3 AND ${IS_WANTED} ORDER BY "createdAt" DESC LIMIT 2)
    UNION ALL (SELECT text, 2, "createdAt" FROM "Learning"
      WHERE "projectId" = $1 AND "runId" IS NULL AND ${IS_WANTED} ORDER BY "createdAt" DESC LIMIT 10)
    UNION ALL (SELECT text, 3, "createdAt" FROM "Learning"
      WHERE "runId" = $2 AND "storyKey" = ANY($4) AND ${IS_WANTED} ORDER BY "createdAt" DESC LIMIT 5)
    UNION ALL (SELECT text, 4, "createdAt" FROM "Learning"
      WHERE "projectId" = $1 AND ${IS_WANTED} ORDER BY "createdAt" DESC LIMIT 30)
  ) AS found ORDER BY rank, "createdAt" DESC`;

/** A learning is part of a prompt, so writing one would be a way to steer. */
export function isClosedToMembers(
  { sandbox, secretsFor }: Settings,
  job: Pick<JobSpec, "variables" | "files">,
): boolean {
  return secretsFor !== "nobody" && (!sandbox || (secretsFor === "maintainers" && holdsSecrets(job)));
}

/** The most relevant first: the story's own, what people wrote, its dependencies', then the project's latest. */
export async function selectLearnings(
  pool: pg.Pool,
  projectId: string,
  runId: string,
  story: StoryState,
  withoutMembers = false,
): Promise<string[]> {
  const values = [projectId, runId, story.key, story.definition.dependsOn.slice(-20), withoutMembers];
  const { rows } = await pool.query<{ text: string }>({ name: "select-learnings", text: QUERY, values });
  return rows.map(({ text }) => text);
}
