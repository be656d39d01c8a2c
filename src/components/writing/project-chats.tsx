import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { Section } from "@/components/common/section";
import { RelativeTime } from "@/components/common/time";
import { Card } from "@/components/ui/card";
import { chatPath } from "@/core/page-paths";
import { useSocketEvent } from "@/lib/socket";
import { useTRPC } from "@/lib/trpc";

/** The way back into a project's unfinished chats. */
export function ProjectChats({ projectId }: { projectId: string }) {
  const { data: chats = [], refetch } = useQuery(useTRPC().writing.list.queryOptions({ projectId }));
  useSocketEvent("run:changed", ({ run }) => run.isHidden && run.projectId === projectId && void refetch());
  if (chats.length === 0) return null;
  return (
    <Section title="Chats" count={chats.length} description="PRDs that are still being written with an agent.">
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
