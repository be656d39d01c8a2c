import { useQuery } from "@tanstack/react-query";
import { MessagesSquare } from "lucide-react";
import Link from "next/link";
import { Section } from "@/components/common/section";
import { RelativeTime } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { chatPath } from "@/core/page-paths";
import { useSocketEvent } from "@/lib/socket";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";

/** The way into a new chat, and back into a project's unfinished ones. */
export function ProjectChats({ projectId }: { projectId: string }) {
  const { data: chats = [], refetch } = useQuery(useTRPC().writing.list.queryOptions({ projectId }));
  useSocketEvent("run:changed", ({ run }) => run.isHidden && run.projectId === projectId && void refetch());
  const start = useMay("run:start", projectId) && (
    <Button asChild>
      <Link href={`/projects/${projectId}/write`}>
        <MessagesSquare />
        Write a PRD
      </Link>
    </Button>
  );
  if (!start && chats.length === 0) return null;
  return (
    <Section
      title="Chats"
      count={chats.length}
      description="An agent reads the repository, asks what it needs to know, and drafts the stories."
      actions={start}
    >
      <Card className="divide-y empty:hidden">
        {chats.map(({ run, title, startedBy, createdAt }) => (
          <Link key={run} href={chatPath(run)} className="block px-4 py-2.5 hover:bg-accent">
            <p className="truncate font-medium">{title}</p>
            <p className="text-muted-foreground text-xs">
              {startedBy} · <RelativeTime at={createdAt} />
            </p>
          </Link>
        ))}
      </Card>
    </Section>
  );
}
