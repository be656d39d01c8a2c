"use client";

import { Pause, Play, Square } from "lucide-react";
import {
  AlertDialog,
  AlertDialogAction,
  AlertDialogCancel,
  AlertDialogContent,
  AlertDialogDescription,
  AlertDialogTitle,
  AlertDialogTrigger,
} from "@/components/ui/alert-dialog";
import { Button } from "@/components/ui/button";
import { DialogFooter } from "@/components/ui/dialog";
import type { RunSummary } from "@/protocol/views";
import { type RunControlState, useRunControls } from "./use-run-controls";

const AWAITED = { pause: "Pausing…", stop: "Stopping…", abort: "Aborting…" };

interface RunControlsProps {
  run: RunSummary;
  /** Icons alone, for a row of a list. */
  compact?: boolean;
}

export function RunControls(props: RunControlsProps) {
  return <RunControlButtons {...props} controls={useRunControls(props.run)} />;
}

export function RunControlButtons({ run, compact, controls }: RunControlsProps & { controls: RunControlState }) {
  const { ask, awaited, canPause, canResume, canStop } = controls;
  const look = { variant: compact ? "ghost" : "outline", size: compact ? "icon-sm" : "sm" } as const;
  const named = (label: string) => (compact ? { "aria-label": `${label} ${run.name}`, title: label } : {});
  const toggle = canPause ? "Pause" : "Resume";
  if (!(awaited || canPause || canResume || canStop)) return null;
  return (
    <div className="flex items-center gap-2">
      <span role="status" className="text-muted-foreground text-xs empty:hidden">
        {awaited && AWAITED[awaited]}
      </span>
      {(canPause || canResume) && (
        <Button {...look} {...named(toggle)} onClick={() => ask(canPause ? "pause" : "run")}>
          {canPause ? <Pause className="fill-current" /> : <Play className="fill-current" />}
          {!compact && toggle}
        </Button>
      )}
      {canStop && (
        <AlertDialog>
          <AlertDialogTrigger asChild>
            <Button {...look} {...named("Stop")}>
              <Square className="scale-90 fill-current" />
              {!compact && "Stop"}
            </Button>
          </AlertDialogTrigger>
          <AlertDialogContent>
            <div className="grid gap-1">
              <AlertDialogTitle>Stop {run.name}?</AlertDialogTitle>
              <AlertDialogDescription>
                Let the agents finish their iteration, or end them now. Either way their work so far is kept, and the
                run can be resumed.
              </AlertDialogDescription>
            </div>
            <DialogFooter>
              <AlertDialogCancel asChild>
                <Button variant="outline">Cancel</Button>
              </AlertDialogCancel>
              <AlertDialogAction asChild>
                <Button variant="outline" className="text-status-danger" onClick={() => ask("abort")}>
                  Abort now
                </Button>
              </AlertDialogAction>
              {awaited !== "stop" && (
                <AlertDialogAction asChild>
                  <Button onClick={() => ask("stop")}>Stop after this iteration</Button>
                </AlertDialogAction>
              )}
            </DialogFooter>
          </AlertDialogContent>
        </AlertDialog>
      )}
    </div>
  );
}
