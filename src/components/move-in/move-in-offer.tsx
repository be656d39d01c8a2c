import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Notice } from "@/components/common/section";
import { Button } from "@/components/ui/button";
import { PROJECT_FILE } from "@/core/config/project-file-name";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { TakeoverDialog } from "./takeover-dialog";

/** For a project without runs whose repository has been used with another Ralph tool. */
export function MoveInOffer({ projectId }: { projectId: string }) {
  const trpc = useTRPC();
  const enabled = useMay("project:configure", projectId);
  const offer = useQuery(trpc.moveIn.offer.queryOptions({ projectId }, { enabled }));
  const decline = useMutation(trpc.moveIn.decline.mutationOptions({ onSuccess: () => offer.refetch() }));
  const [isOpen, setOpen] = useState(false);
  if (!offer.data) return null;
  const { tools } = offer.data;
  return (
    <Notice>
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <p>
          This repository has {tools.length > 0 ? `files of ${tools.join(", ")}` : `a ${PROJECT_FILE}`}. You can take
          over its settings, prompts and PRDs.
        </p>
        <div className="flex gap-2 md:-my-1">
          <Button size="sm" onClick={() => setOpen(true)}>
            See what is used
          </Button>
          <Button size="sm" variant="ghost" onClick={() => decline.mutate({ projectId })}>
            No, thanks
          </Button>
        </div>
      </div>
      {isOpen && <TakeoverDialog projectId={projectId} onClose={() => setOpen(false)} />}
    </Notice>
  );
}
