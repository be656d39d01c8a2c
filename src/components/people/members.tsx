import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus, Users } from "lucide-react";
import { useId, useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { ItemRow } from "@/components/common/item-row";
import { DeleteButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import type { Role } from "@/core/access";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { ROLE_TEXTS, RoleChoice } from "./role-choice";

function AddMember({ projectId, onClose }: { projectId: string; onClose: () => void }) {
  const trpc = useTRPC();
  const [role, setRole] = useState<Role>("viewer");
  const known = useQuery({ ...trpc.people.list.queryOptions(), enabled: useMay("server:configure") }).data?.people;
  const add = useMutation(trpc.member.set.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }));
  const suggestions = useId();
  return (
    <FormDialog
      title="Add someone"
      description="They need an account on this server, which an admin invites them to."
      submitLabel="Add"
      busy={add.isPending}
      error={add.error}
      onSubmit={(field) => add.mutate({ projectId, email: field("email"), role })}
      onClose={onClose}
    >
      <TextField label="Email" name="email" type="email" list={suggestions} autoComplete="off" required />
      <datalist id={suggestions}>
        {known?.map(({ email, isActive }) => isActive && <option key={email} value={email} />)}
      </datalist>
      <Field label="Role" hint={ROLE_TEXTS[role].hint}>
        {(id) => <RoleChoice id={id} value={role} onChange={setRole} />}
      </Field>
    </FormDialog>
  );
}

function MemberRow({ projectId, member }: { projectId: string; member: RouterOutputs["member"]["list"][number] }) {
  const { name, email, role, isAdmin } = member;
  const set = useMutation(useTRPC().member.set.mutationOptions());
  return (
    <ItemRow title={name} badges={isAdmin && <Badge>Admin</Badge>} detail={email}>
      {useMay("project:configure", projectId) ? (
        <>
          <RoleChoice
            aria-label={`Role of ${name}`}
            className="w-32 shrink-0"
            value={role}
            onChange={(chosen) => set.mutate({ projectId, email, role: chosen })}
          />
          <ConfirmDialog
            trigger={<DeleteButton what={name} aria-label={`Remove ${name}`} title="Remove" />}
            title={`Remove ${name}?`}
            description="They lose sight of this project at once, unless they are an admin. Runs that they started go on."
            confirmLabel="Remove"
            onConfirm={() => set.mutate({ projectId, email, role: null })}
          />
        </>
      ) : (
        <span className="pr-2 text-muted-foreground">{ROLE_TEXTS[role].label}</span>
      )}
    </ItemRow>
  );
}

export function Members({ projectId }: { projectId: string }) {
  const list = useQuery(useTRPC().member.list.queryOptions({ projectId }));
  const [isAdding, setAdding] = useState(false);
  return (
    <Section
      title="Members"
      description="Only these people and the server’s admins can see this project."
      actions={
        useMay("project:configure", projectId) && (
          <Button variant="outline" onClick={() => setAdding(true)}>
            <Plus />
            Add someone
          </Button>
        )
      }
    >
      <Card className="divide-y">
        <QueryBoundary query={list}>
          {(members) =>
            members.length === 0 ? (
              <EmptyState icon={Users} title="No members" description="For now, this project is the admins’ alone." />
            ) : (
              members.map((member) => <MemberRow key={member.id} projectId={projectId} member={member} />)
            )
          }
        </QueryBoundary>
      </Card>
      {isAdding && <AddMember projectId={projectId} onClose={() => setAdding(false)} />}
    </Section>
  );
}
