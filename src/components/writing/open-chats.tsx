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

export function WriteButton({ projectId }: { projectId: string }) {
  if (!useMay("run:start", projectId)) return null;
  return (
    <Button asChild>
      <Link href={`/projects/${projectId}/write`}>
        <MessagesSquare />
        Write a PRD
      </Link>
    </Button>
  );
}

/** The way back into a project's unfinished chats, if it has any. */
export function OpenChats({ projectId }: { projectId: string }) {
  const { data: chats = [], refetch } = useQuery(useTRPC().writing.list.queryOptions({ projectId }));
  useSocketEvent("run:changed", ({ run }) => run.isHidden && run.projectId === projectId && void refetch());
  if (chats.length === 0) return null;
  return (
    <Section title="Open chats" count={chats.length}>
      <Card className="divide-y">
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
