import { useMutation, useQuery } from "@tanstack/react-query";
import { Bot, Plus } from "lucide-react";
import { useState } from "react";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { shellWord } from "@/core/shell";
import { useTRPC } from "@/lib/trpc";
import { BillLine } from "./bill-line";
import { describeAgent } from "./describe-agent";
import { OwnedRow } from "./owned-row";
import { type ListedProfile, ProfileDialog } from "./profile-dialog";

export function Profiles() {
  const trpc = useTRPC();
  const list = useQuery(trpc.profile.list.queryOptions());
  const remove = useMutation(trpc.profile.remove.mutationOptions());
  const [editing, setEditing] = useState<{ existing?: ListedProfile } | null>(null);
  const row = (profile: ListedProfile) => {
    const line = [profile.command, ...profile.flags.map(shellWord)].filter(Boolean).join(" ");
    return (
      <OwnedRow
        key={profile.id}
        item={profile}
        consequence="Runs that use it will ask for another before their next iteration."
        onEdit={() => setEditing({ existing: profile })}
        onDelete={() => remove.mutate({ id: profile.id })}
      >
        <p className="wrap-anywhere text-muted-foreground">
          {describeAgent({ agent: profile.agent, model: profile.model })}
        </p>
        {line && <code className="truncate text-muted-foreground text-xs">{line}</code>}
        {profile.isUsable && <BillLine bill={profile.bill} />}
      </OwnedRow>
    );
  };
  return (
    <Section
      title="Profiles"
      description="An agent with its model, flags and credential. Choose one for the server, a project, a run, a step or a story."
      actions={
        <Button variant="outline" onClick={() => setEditing({})}>
          <Plus />
          Add profile
        </Button>
      }
    >
      <Card>
        <QueryBoundary query={list}>
          {(profiles) =>
            profiles.length === 0 ? (
              <EmptyState
                icon={Bot}
                title="No profiles"
                description="Runs take the first agent that is installed. Add profiles for a fallback at a usage limit, or a ladder from a cheap model to a strong one."
              />
            ) : (
              <ul className="divide-y">{profiles.map(row)}</ul>
            )
          }
        </QueryBoundary>
      </Card>
      {editing && <ProfileDialog existing={editing.existing} onClose={() => setEditing(null)} />}
    </Section>
  );
}
