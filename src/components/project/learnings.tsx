import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { Lightbulb, Plus } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { FormDialog } from "@/components/common/form-dialog";
import { IfMay } from "@/components/common/if-may";
import { DeleteButton, EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { ShowMore } from "@/components/common/show-more";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Textarea } from "@/components/ui/textarea";
import { subjectPath } from "@/core/page-paths";
import { type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc";

type Learning = RouterOutputs["learning"]["list"]["learnings"][number];

function LearningDialog({
  projectId,
  learning,
  onClose,
}: {
  projectId: string;
  learning: Learning | "new";
  onClose: () => void;
}) {
  const api = useTRPCClient().learning;
  const save = useMutation({
    mutationFn: (text: string) =>
      learning === "new" ? api.add.mutate({ projectId, text }) : api.edit.mutate({ id: learning.id, text }),
    meta: { inlineError: true },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={learning === "new" ? "Add a learning" : "Edit the learning"}
      description="One fact that an agent should know, in a sentence or two."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={(field) => save.mutate(field("text"))}
      onClose={onClose}
    >
      <Textarea
        name="text"
        aria-label="Learning"
        required
        rows={5}
        defaultValue={learning === "new" ? "" : learning.text}
      />
    </FormDialog>
  );
}

function LearningRow({
  learning: { id, text, runId, storyKey, createdAt },
  onEdit,
}: {
  learning: Learning;
  onEdit: () => void;
}) {
  const remove = useMutation(useTRPC().learning.remove.mutationOptions());
  if (remove.isPending || remove.isSuccess) return null;
  return (
    <li className="flex items-start gap-1 py-2.5 pr-2 pl-4">
      <div className="min-w-0 flex-1">
        <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
        <p className="pt-0.5 text-muted-foreground text-xs">
          {runId ? (
            <Link
              prefetch={false}
              href={subjectPath(runId, storyKey)}
              className="underline underline-offset-2 hover:text-foreground"
            >
              {storyKey ?? "From a run"}
            </Link>
          ) : (
            "Added by a person"
          )}{" "}
          · <RelativeTime at={createdAt} />
        </p>
      </div>
      <IfMay permission="learning:edit">
        <EditButton what="learning" onClick={onEdit} />
        <ConfirmDialog
          trigger={<DeleteButton what="learning" />}
          title="Delete this learning?"
          description="Later prompts will no longer include it."
          confirmLabel="Delete"
          onConfirm={() => remove.mutate({ id })}
        />
      </IfMay>
    </li>
  );
}

export function Learnings({ projectId }: { projectId: string }) {
  const list = useInfiniteQuery(
    useTRPC().learning.list.infiniteQueryOptions({ projectId }, { getNextPageParam: (page) => page.nextCursor }),
  );
  const [editing, setEditing] = useState<Learning | "new" | null>(null);
  return (
    <Section
      title="Learnings"
      description="What agents found out about this project. A selection goes into later prompts. What members wrote stays out of runs that they may not steer."
      actions={
        <IfMay permission="learning:edit">
          <Button variant="outline" onClick={() => setEditing("new")}>
            <Plus />
            Add learning
          </Button>
        </IfMay>
      }
    >
      <Card>
        <QueryBoundary query={list}>
          {({ pages }) => {
            const learnings = pages.flatMap((page) => page.learnings);
            if (learnings.length === 0)
              return (
                <EmptyState
                  icon={Lightbulb}
                  title="Nothing learned yet"
                  description="Agents add to this as they work. Add what they should know from the start."
                />
              );
            return (
              <ul className="divide-y">
                {learnings.map((learning) => (
                  <LearningRow key={learning.id} learning={learning} onEdit={() => setEditing(learning)} />
                ))}
              </ul>
            );
          }}
        </QueryBoundary>
      </Card>
      <ShowMore query={list} variant="ghost">
        Show older learnings
      </ShowMore>
      {editing && <LearningDialog projectId={projectId} learning={editing} onClose={() => setEditing(null)} />}
    </Section>
  );
}
