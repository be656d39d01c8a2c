import { useMutation } from "@tanstack/react-query";
import { Ellipsis, Hourglass, Pause, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { useTRPCClient } from "@/lib/trpc";
import type { Worker } from "./worker-card";

export function WorkerMenu({ worker }: { worker: Worker }) {
  const { id, state, isHeld, connected, token, description } = worker;
  const client = useTRPCClient();
  const [isRemoving, setRemoving] = useState(false);
  const { mutate } = useMutation({
    mutationFn: (action: "drain" | "pause" | "resume" | "remove") => client.worker[action].mutate({ worker: id }),
  });
  const items = [
    { icon: Play, label: "Resume", isShown: isHeld, onSelect: () => mutate("resume") },
    { icon: Hourglass, label: "Drain: finish its jobs", isShown: !isHeld, onSelect: () => mutate("drain") },
    {
      icon: Pause,
      label: "Pause: move its jobs now",
      isShown: state === "active" || state === "draining" || state === "leaving",
      onSelect: () => mutate("pause"),
    },
    { icon: Trash2, label: "Remove", isShown: token !== null || !connected, onSelect: () => setRemoving(true) },
  ];
  return (
    <>
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <Button variant="ghost" size="icon-sm" aria-label={`Actions for ${description.name}`}>
            <Ellipsis />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent align="end">
          {items
            .filter(({ isShown }) => isShown)
            .map(({ icon: Icon, label, onSelect }) => (
              <DropdownMenuItem key={label} onSelect={onSelect}>
                <Icon />
                {label}
              </DropdownMenuItem>
            ))}
        </DropdownMenuContent>
      </DropdownMenu>
      <ConfirmDialog
        open={isRemoving}
        onOpenChange={setRemoving}
        title={`Remove ${description.name}?`}
        description="Its process ends, and its stories go on elsewhere from their last snapshots. It cannot join again. Its token still serves other workers."
        confirmLabel="Remove"
        onConfirm={() => mutate("remove")}
      />
    </>
  );
}
