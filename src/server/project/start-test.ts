import { checkName } from "@/core/check-name";
import { initialState } from "@/core/engine/initial";
import { trialSchema } from "@/protocol/inputs";
import type { RunDetail } from "@/protocol/views";
import { recordAudit } from "../audit/record";
import { SYSTEM } from "../auth/actor";
import { defineOperation } from "../operation";
import { readRunDetail } from "../run/get";
import { newRunId, newRunRow } from "../run/new-run";
import { noticesOfWithheld } from "../secret-file/names";
import { loadStoryLoop } from "../workflow/built-in";
import { prepareTrial } from "./prepare-trial";

/** It passes once the services are ready, since they start ahead of every check. */
const SERVICES_CHECK = { name: "services", command: "true" };

/** A test is a run without stories: all that it does is check its base. */
export const startTest = defineOperation({
  permission: "run:start",
  input: trialSchema,
  async run(context, input): Promise<RunDetail> {
    const { db, actor, engine, config } = context;
    const { project, commit, notices, settings, sources } = await prepareTrial(context, input);
    await context.ownWorker.wake();
    notices.push(...(await noticesOfWithheld(db, project.id, settings)));
    const checks = settings.checks ?? [];
    if (checks.length === 0) notices.push('There are no checks, so stories would be labelled "unverified".');
    if (settings.services.length > 0 && !checks.map(checkName).includes(SERVICES_CHECK.name)) {
      settings.checks = [SERVICES_CHECK, ...checks];
    }
    const workflow = await loadStoryLoop(config.packageRoot);
    const state = initialState({ id: newRunId(), head: commit, settings, workflow, once: false, stories: [] });
    const facts = { state, sources, notices, name: `test-${state.id}`, branch: `ralph-fleet-test-${state.id}` };
    await db.$transaction(async (tx) => {
      await tx.run.createMany({ data: { ...newRunRow(context, facts, input), isHidden: true } });
      const subject = { projectId: project.id, runId: state.id };
      await recordAudit(tx, actor, {
        action: "project.tested",
        summary: `Started a test of ${project.name}`,
        ...subject,
      });
    });
    await engine.apply(state.id, SYSTEM, { type: "tick" });
    return readRunDetail(db, state.id);
  },
});
