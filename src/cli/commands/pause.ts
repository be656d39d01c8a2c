import { isAtRest } from "@/core/statuses";
import { type ControlFlags, control } from "../run/control";

export default function pause(runName: string, flags: ControlFlags) {
  return control(runName, flags, async ({ api }, run) => {
    const paused = await api.run.pause.mutate({ run });
    return [paused, isAtRest(paused.status) ? "Nothing is running." : "The run pauses after its current iterations."];
  });
}
