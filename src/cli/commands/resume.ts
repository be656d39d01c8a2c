import { connect } from "../connection/connect";
import { progressOutput } from "../output/terminal";
import type { FollowFlags } from "../program/run-flags";
import { announce } from "../run/announce";
import { findCheckout } from "../run/checkout";
import { stopOnInterrupt } from "../run/interrupts";
import { resolveRun } from "../run/resolve-run";
import { readSettings } from "../run/settings";
import { readVariables } from "../run/variables";

export default async function resume(runName: string, flags: FollowFlags) {
  const [settings, variables] = [await readSettings(flags), readVariables(flags.env)];
  const server = await connect(settings.parallel ?? undefined);
  const { api } = server;
  const id = await resolveRun(api, runName);
  const { entries } = await api.run.activity.query({ run: id, limit: 1 });
  const run = await api.run.resume.mutate({ run: id, settings, variables });
  if (!flags.detach) stopOnInterrupt(server, async () => run.id, progressOutput(flags));
  const [detail, root] = await Promise.all([api.run.get.query({ run: run.id }), findCheckout(run)]);
  return announce({ server, root, flags, detail, historyUntil: entries[0]?.at ?? 0 });
}
