import { EXIT } from "../exit";
import { planJson, planLines } from "../output/plan";
import { progressOutput, stdout } from "../output/terminal";
import type { RunFlags } from "../program/run-flags";
import { announce } from "../run/announce";
import { stopOnInterrupt } from "../run/interrupts";
import { prepareRun } from "../run/prepare";

export default async function run(request: string | undefined, flags: RunFlags) {
  const { server, root, input, notices } = await prepareRun(flags, request);
  if (flags.dryRun) {
    const plan = await server.api.run.plan.mutate(input);
    plan.notices.push(...notices);
    if (flags.json) stdout.json(planJson(plan));
    else stdout.lines(planLines(plan));
    return EXIT.ok;
  }
  const starting = server.api.run.start.mutate(input);
  // It loads while the server works, and not later, when the worker needs the cores.
  if (!flags.detach) setImmediate(() => void import("../run/attend"));
  if (!flags.detach) stopOnInterrupt(server, async () => (await starting).run.id, progressOutput(flags));
  return announce({ server, root, flags, detail: await starting, historyUntil: 0 }, notices);
}
