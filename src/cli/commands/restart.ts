import { connect } from "../connection/connect";
import { badInput } from "../failures";
import { progressOutput } from "../output/terminal";
import type { FollowFlags } from "../program/run-flags";
import { announce } from "../run/announce";
import { findCheckout } from "../run/checkout";
import { stopOnInterrupt } from "../run/interrupts";
import { resolveRun } from "../run/resolve-run";
import { readSettings } from "../run/settings";
import { readVariables } from "../run/variables";

export default async function restart(runName: string, number: number, flags: FollowFlags & { note?: string }) {
  const [settings, variables] = [await readSettings(flags), readVariables(flags.env)];
  const server = await connect(settings.parallel ?? undefined);
  const { api } = server;
  const run = await resolveRun(api, runName);
  const [jobs, earlier] = await Promise.all([api.run.jobs.query({ run }), api.run.get.query({ run })]);
  // A review has the number of the iteration before it.
  const job = jobs.find(({ iteration }) => iteration?.number === number);
  if (!job) throw badInput(`The run has no iteration ${number}. It has had ${earlier.run.iterations}.`);
  const detail = await api.run.restart.mutate({ jobId: job.id, note: flags.note, settings, variables });
  if (!flags.detach) stopOnInterrupt(server, async () => detail.run.id, progressOutput(flags));
  return announce({ server, root: await findCheckout(earlier.run), flags, detail, historyUntil: 0 });
}
