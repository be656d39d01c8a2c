import { useMutation } from "@tanstack/react-query";
import { hasEnded, isAtRest, isLimit, type RunIntent } from "@/core/statuses";
import { useTRPCClient } from "@/lib/trpc";
import { useMay, usePermissions } from "@/lib/use-may";
import type { RunSummary } from "@/protocol/views";

/** What a person may ask of a run now. A request shows in `intent` at once, before the server has answered. */
export function useRunControls(known: RunSummary) {
  const client = useTRPCClient();
  // Also where the run takes nothing else from this person.
  const mayHalt = usePermissions()("run:control", known.projectId);
  const mayResume = useMay("run:control", known.projectId);
  const request = useMutation({
    mutationFn(intent: RunIntent) {
      const run = known.id;
      if (intent === "run") return client.run.resume.mutate({ run });
      if (intent === "pause") return client.run.pause.mutate({ run });
      return client.run.stop.mutate({ run, force: intent === "abort" });
    },
  });
  const run = request.data?.id === known.id && request.data.version > known.version ? request.data : known;
  const intent = request.isPending ? request.variables : run.intent;
  const isMoving = !isAtRest(run.status) || (request.isPending && intent === "run");
  const isHalted = run.status === "paused" || (run.status === "stopped" && !isLimit(run.reasonCode));
  return {
    ask: request.mutate,
    /** Asked for, but the work in flight has yet to end. */
    awaited: isMoving && intent !== "run" ? intent : null,
    canPause: mayHalt && isMoving && intent === "run",
    canResume: mayResume && (isMoving ? intent === "pause" || intent === "stop" : isHalted),
    canStop: mayHalt && !hasEnded(run.status) && intent !== "abort",
  };
}
export type RunControlState = ReturnType<typeof useRunControls>;
