import { setTimeout as sleep } from "node:timers/promises";
import { isAtRest } from "@/core/statuses";
import { type ControlFlags, control } from "../run/control";

/** An agent gets three seconds to end. Only a worker that is away takes longer than this. */
const PATIENCE_MS = 15_000;
const POLL_MS = 50;

export default function stop(runName: string, flags: ControlFlags & { force?: boolean }) {
  return control(runName, flags, async ({ api }, id) => {
    let run = await api.run.stop.mutate({ run: id, force: flags.force });
    // So that a script's next command finds the agents gone, and the branch free.
    const deadline = Date.now() + PATIENCE_MS;
    while (flags.force && !isAtRest(run.status) && run.intent !== "run" && Date.now() < deadline) {
      await sleep(POLL_MS);
      ({ run } = await api.run.get.query({ run: run.id }));
    }
    const when = flags.force
      ? "as soon as its worker answers, and keeps the work so far"
      : "after its current iterations";
    return [run, isAtRest(run.status) ? "Nothing is running any more." : `The run stops ${when}.`];
  });
}
