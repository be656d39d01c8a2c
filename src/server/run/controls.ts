import { z } from "zod";
import { type AdjustableSettings, adjustableSettingsSchema } from "@/core/settings";
import { noteSchema, resumeRunSchema, runInputSchema } from "@/protocol/inputs";
import type { RunSummary } from "@/protocol/views";
import { mergeVariables, openVariables } from "../engine/load";
import type { Session } from "../engine/session";
import { type Context, defineOperation } from "../operation";
import { liftCoolDowns } from "../quota/lift";
import { authorizeRunSecrets } from "../settings/authorize-run";
import { findRun } from "./find";
import { authorizeSteering } from "./may-steer";
import { settleChanges } from "./settle-changes";

type Prepare = (session: Session) => Promise<void> | void;

async function changeRun(context: Context, run: string, prepare: Prepare): Promise<RunSummary> {
  const { id } = await findRun(context.db, run);
  const change = await context.engine.change(id, context.actor, prepare);
  // Only now, so that a run which is being stopped starts no agent first.
  await context.ownWorker.wake();
  return change.run;
}

export function controlRun(context: Context, run: string, prepare: Prepare): Promise<RunSummary> {
  return changeRun(context, run, async (session) => {
    await authorizeSteering(context, session.loaded.row.projectId, session.state);
    await prepare(session);
  });
}

export async function adjust(context: Context, session: Session, requested: AdjustableSettings): Promise<void> {
  const { row } = session.loaded;
  const personId = context.accounting.catalog.personId(row.startedById);
  const { settings, sources } = await settleChanges(context, { ...row, personId }, session.state, requested);
  if (Object.keys(settings).length === 0) return;
  session.apply({ type: "adjust", settings });
  session.writes.run = { settingSources: sources };
}

export const pauseRun = defineOperation({
  permission: "run:control",
  input: runInputSchema,
  run: (context, { run }) => changeRun(context, run, (session) => session.apply({ type: "pause" })),
});

export const stopRun = defineOperation({
  permission: "run:control",
  input: runInputSchema.extend({ force: z.boolean().optional() }),
  run: (context, { run, force }) =>
    changeRun(context, run, (session) => session.apply({ type: force ? "abort" : "stop" })),
});

export const adjustRun = defineOperation({
  permission: "run:control",
  input: runInputSchema.extend({ settings: adjustableSettingsSchema }),
  run: (context, { run, settings }) => controlRun(context, run, (session) => adjust(context, session, settings)),
});

export const resumeRun = defineOperation({
  permission: "run:control",
  input: resumeRunSchema,
  run: (context, { run, settings, variables }) =>
    controlRun(context, run, async (session) => {
      authorizeRunSecrets(context.actor, session.loaded.row.projectId, { variables });
      await adjust(context, session, settings);
      if (variables.length > 0) {
        const merged = mergeVariables(openVariables(context.vault, session.loaded.row.sealedVariables), variables);
        session.writes.run = { ...session.writes.run, sealedVariables: context.vault.seal(JSON.stringify(merged)) };
        const summary = `Set the run's ${variables.map(({ name }) => name).join(", ")}`;
        session.effects.push({ type: "record", by: "actor", action: "run.variables_set", summary, storyKey: null });
      }
      await liftCoolDowns(context, session);
      session.apply({ type: "resume" });
    }),
});

export const followUpRun = defineOperation({
  permission: "run:control",
  input: runInputSchema.extend({ text: noteSchema, story: z.string().optional() }),
  run: (context, { run, text, story }) =>
    controlRun(context, run, (session) =>
      session.apply({ type: "followUp", text, storyKey: story === undefined ? undefined : session.story(story).key }),
    ),
});
