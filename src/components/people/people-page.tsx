"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { ItemRow } from "@/components/common/item-row";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { PageTabs } from "@/components/common/page-tabs";
import { Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { InviteDialog } from "./invite-dialog";
import { PersonRow } from "./person-row";
import { Providers } from "./providers";

function Accounts({ people, invitations }: RouterOutputs["people"]["list"]) {
  const withdraw = useMutation(useTRPC().people.withdrawInvitation.mutationOptions());
  return (
    <>
      <Section title="Accounts" count={people.length}>
        <Card className="divide-y">
          {people.map((person) => (
            <PersonRow key={person.id} person={person} />
          ))}
        </Card>
      </Section>
      {invitations.length > 0 && (
        <Section title="Invitations" count={invitations.length}>
          <Card className="divide-y">
            {invitations.map(({ email, isAdmin, expiresAt }) => (
              <ItemRow
                key={email}
                title={email}
                badges={isAdmin && <Badge>Admin</Badge>}
                detail={
                  <>
                    {expiresAt < Date.now() ? "Expired" : "Expires"} <RelativeTime at={expiresAt} />
                  </>
                }
              >
                <Button variant="ghost" onClick={() => withdraw.mutate({ email })}>
                  Withdraw
                </Button>
              </ItemRow>
            ))}
          </Card>
        </Section>
      )}
    </>
  );
}

export function PeoplePage() {
  const list = useQuery(useTRPC().people.list.queryOptions());
  const [isInviting, setInviting] = useState(false);
  const invite = (
    <Button onClick={() => setInviting(true)}>
      <Plus />
      Invite
    </Button>
  );
  return (
    <>
      <PageHeader title="People" actions={list.data && invite} />
      <PageBody className="pt-1 md:pt-3">
        <QueryBoundary query={list}>
          {(listing) => (
            <PageTabs
              tabs={[
                { id: "accounts", label: "Accounts", content: <Accounts {...listing} /> },
                { id: "providers", label: "Single sign-on", content: <Providers /> },
              ]}
            />
          )}
        </QueryBoundary>
      </PageBody>
      {isInviting && <InviteDialog onClose={() => setInviting(false)} />}
    </>
  );
}
