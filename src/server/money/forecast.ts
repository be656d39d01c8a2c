import { roundsFor } from "@/core/engine/predicates";
import type { RunState } from "@/core/engine/state";
import { type Forecast, forecastRun, type PastStory } from "@/core/money/forecast";
import { isSettled } from "@/core/statuses";
import { runInputSchema } from "@/protocol/inputs";
import type { Database } from "../database/client";
import { loadRun } from "../engine/load";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";

const MAX_SAMPLES = 200;

/** From the project's latest stories under the same workflow, failed ones too, and of the same agent if it has any. */
export async function forecastFor(db: Database, projectId: string, run: RunState): Promise<Forecast | null> {
  const past = await db.$queryRaw<(PastStory & { agent: string })[]>`
    SELECT r.agent,
      CASE WHEN (s.engine #>> '{spend,unpriced}')::int = 0
        THEN nullif(s."costUsd" + coalesce((s.engine #>> '{spend,subscriptionUsd}')::float8, 0), 0) END AS "costUsd",
      (SELECT coalesce(sum(extract(epoch FROM j."endedAt" - j."startedAt")), 0)::float8 * 1000
       FROM "Job" j WHERE j."runId" = s."runId" AND j."storyKey" = s.key) AS "workMs"
    FROM "Story" s JOIN "Run" r ON r.id = s."runId"
    WHERE r."projectId" = ${projectId} AND r.id <> ${run.id} AND r.workflow ->> 'id' = ${run.workflow.id}
      AND s.iterations > 0 AND (s.status = 'failed' OR (s.status = 'done' AND s."startedAt" IS NOT NULL))
    ORDER BY r."createdAt" DESC, s."endedAt" DESC LIMIT ${MAX_SAMPLES}`;
  const alike = past.filter(({ agent }) => agent === run.settings.agent);
  const open = run.stories.filter(({ status }) => !isSettled(status));
  const rounds = roundsFor(run, open);
  return forecastRun(alike.length > 0 ? alike : past, open.length, rounds);
}

/** For the stories that a run has left. A run that has not started has its forecast in its plan. */
export const getForecast = defineOperation({
  permission: "read",
  input: runInputSchema,
  async run(context, { run }) {
    const { row, state } = await loadRun(context, (await findRun(context.db, run)).id);
    return forecastFor(context.db, row.projectId, state);
  },
});
