import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { TextEditor } from "@/components/common/text-editor";
import { RelativeTime } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Dialog, DialogContent, DialogDescription, DialogFooter, DialogTitle } from "@/components/ui/dialog";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

interface WorkflowVersionsProps {
  projectId?: string;
  saved: RouterOutputs["workflow"]["get"];
  onRestore?: (text: string) => void;
}

export function WorkflowVersions({ projectId, saved, onRestore }: WorkflowVersionsProps) {
  const [shown, setShown] = useState<number>();
  const options = useTRPC().workflow.get.queryOptions({ projectId, name: saved.workflow.id, version: shown });
  const earlier = useQuery({ ...options, enabled: shown !== undefined });
  function restore(text: string) {
    onRestore?.(text);
    setShown(undefined);
  }
  return (
    <Section title="Versions" count={saved.versions.length} description="A run keeps the version that it started with.">
      <Card className="max-h-80 divide-y overflow-y-auto">
        {saved.versions.map(({ version, authorName, createdAt }) => (
          <button
            key={version}
            type="button"
            className="flex w-full items-baseline gap-3 px-4 py-2 text-left -outline-offset-2 hover:bg-sidebar"
            onClick={() => setShown(version)}
          >
            <span className="shrink-0 font-medium">Version {version}</span>
            <span className="min-w-0 flex-1 truncate text-muted-foreground">{authorName}</span>
            <RelativeTime at={createdAt} className="text-muted-foreground text-xs" />
          </button>
        ))}
      </Card>
      <Dialog open={shown !== undefined} onOpenChange={() => setShown(undefined)}>
        <DialogContent className="sm:max-w-3xl">
          <DialogTitle>Version {shown}</DialogTitle>
          <DialogDescription>To go back to it, put it into the editor and save it as a new version.</DialogDescription>
          <QueryBoundary query={earlier}>
            {({ text }) => (
              <>
                <TextEditor aria-label="This version's YAML" value={text} wrap="off" />
                {onRestore && text !== saved.text && (
                  <DialogFooter>
                    <Button onClick={() => restore(text)}>Put into the editor</Button>
                  </DialogFooter>
                )}
              </>
            )}
          </QueryBoundary>
        </DialogContent>
      </Dialog>
    </Section>
  );
}
