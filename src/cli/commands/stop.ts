import { isAtRest } from "@/core/statuses";
import { type ControlFlags, control } from "../run/control";

export default function stop(run: string, flags: ControlFlags & { force?: boolean }) {
  return control(flags, async ({ api }) => {
    const stopped = await api.run.stop.mutate({ run, force: flags.force });
    const when = flags.force ? "now, and keeps the work so far" : "after its current iterations";
    return [stopped, isAtRest(stopped.status) ? "Nothing is running." : `The run stops ${when}.`];
  });
}
