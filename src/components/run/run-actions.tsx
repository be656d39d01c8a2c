import { useMutation } from "@tanstack/react-query";
import { Bot, Compass, Ellipsis, FileText, MessageSquarePlus, RefreshCw, SlidersHorizontal } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import { useState } from "react";
import { useCommands } from "@/components/commands/use-commands";
import { IfMay } from "@/components/common/if-may";
import { SteerDialog } from "@/components/steering/steer-dialog";
import { useRefresh } from "@/components/tracker/use-refresh";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { Kbd } from "@/components/ui/kbd";
import { prdPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { BranchPopover } from "./branch-popover";
import { NoteDialog } from "./note-dialog";
import { useRun } from "./run-context";
import { RunControlButtons } from "./run-controls";
import { useRunControls } from "./use-run-controls";

const RunSettingsDialog = dynamic(async () => (await import("./run-settings-dialog")).RunSettingsDialog, {
  ssr: false,
});

const DIALOGS = [
  { name: "steer", label: "Steer with a note", keys: "t", Icon: Compass },
  { name: "followUp", label: "Send a follow-up", keys: "u", Icon: MessageSquarePlus },
  { name: "limits", label: "Adjust limits and pace", keys: "s", Icon: SlidersHorizontal },
  { name: "agent", label: "Change the agent or model", keys: "a", Icon: Bot },
] as const;

/** Every control of the run as a whole. */
export function RunActions() {
  const { run, prds } = useRun();
  const controls = useRunControls(run);
  const [dialog, setDialog] = useState<(typeof DIALOGS)[number]["name"] | null>(null);
  const dialogs = useMay("run:control") ? DIALOGS : [];
  const refresh = useRefresh(run.id);
  const close = () => setDialog(null);
  useCommands([
    {
      id: "run.pause",
      group: "Run",
      label: "Pause or resume the run",
      keys: "p",
      run: () => (controls.canPause || controls.canResume) && controls.ask(controls.canPause ? "pause" : "run"),
    },
    ...dialogs.map(({ name, label, keys }) => ({
      id: `run.${name}`,
      group: "Run",
      label,
      keys,
      run: () => setDialog(name),
    })),
  ]);
  return (
    <>
      <RunControlButtons run={run} controls={controls} />
      <BranchPopover run={run} />
      <IfMay permission="run:control">
        <DropdownMenu>
          <DropdownMenuTrigger asChild>
            <Button variant="outline" size="icon-sm" aria-label="More about the run">
              <Ellipsis />
            </Button>
          </DropdownMenuTrigger>
          <DropdownMenuContent align="end">
            {DIALOGS.map(({ name, label, keys, Icon }) => (
              <DropdownMenuItem key={name} onSelect={() => setDialog(name)}>
                <Icon />
                <span className="mr-4 flex-1">{label}</span>
                <Kbd className="max-md:hidden">{keys}</Kbd>
              </DropdownMenuItem>
            ))}
            {prds.length > 0 && (
              <DropdownMenuItem onSelect={refresh}>
                <RefreshCw />
                Look for new stories
              </DropdownMenuItem>
            )}
            {prds.map(({ prdId, path }) => (
              <DropdownMenuItem key={prdId} asChild>
                <Link href={prdPath(prdId, run.id)}>
                  <FileText />
                  Edit the stories{prds.length > 1 && ` of ${path}`}
                </Link>
              </DropdownMenuItem>
            ))}
          </DropdownMenuContent>
        </DropdownMenu>
      </IfMay>
      {dialog === "steer" ? (
        <SteerDialog runId={run.id} onClose={close} />
      ) : dialog === "followUp" ? (
        <FollowUpDialog runId={run.id} onClose={close} />
      ) : (
        dialog && <RunSettingsDialog part={dialog} onClose={close} />
      )}
    </>
  );
}

function FollowUpDialog({ runId, onClose }: { runId: string; onClose: () => void }) {
  const sending = useMutation(
    useTRPC().run.followUp.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <NoteDialog
      required
      title="Send a follow-up"
      description="It becomes a new story on this branch, and reopens the run if that has ended."
      label="What should the agent do?"
      submitLabel="Send"
      sending={sending}
      onSubmit={(text) => sending.mutate({ run: runId, text })}
      onClose={onClose}
    />
  );
}
