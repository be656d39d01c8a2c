import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Choice } from "@/components/common/choice";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { ShownOnce } from "@/components/common/shown-once";
import type { Role } from "@/core/access";
import { useTRPC } from "@/lib/trpc";
import { ROLE_TEXTS, RoleChoice } from "./role-choice";
import { ORDINARY, StandingField } from "./standing";

export function InviteDialog({ onClose }: { onClose: () => void }) {
  const trpc = useTRPC();
  const projects = useQuery(trpc.project.list.queryOptions()).data ?? [];
  const invite = useMutation(trpc.people.invite.mutationOptions({ meta: { inlineError: true }, gcTime: 0 }));
  const [standing, setStanding] = useState(ORDINARY);
  const [projectId, setProjectId] = useState<string | null>(null);
  const [role, setRole] = useState<Role>("viewer");
  const roles = projectId && !standing.isAdmin ? { [projectId]: role } : {};

  if (invite.data) {
    const description = `Send this link to ${invite.variables.email}. It works once, for 7 days.`;
    return <ShownOnce title="The invitation" description={description} secret={invite.data.link} onClose={onClose} />;
  }
  return (
    <FormDialog
      title="Invite someone"
      description="You get a link to pass on. The server sends no mail."
      submitLabel="Create link"
      busy={invite.isPending}
      error={invite.error}
      onSubmit={(field) => invite.mutate({ email: field("email"), ...standing, roles })}
      onClose={onClose}
    >
      <TextField label="Email" name="email" type="email" autoComplete="off" required />
      <StandingField value={standing} onChange={setStanding} />
      {!standing.isAdmin && (
        <Field label="Project">
          {(id) => (
            <Choice
              id={id}
              noneLabel="None yet"
              options={projects.map((project) => [project.id, project.name])}
              value={projectId}
              onChange={setProjectId}
            />
          )}
        </Field>
      )}
      {!standing.isAdmin && projectId && (
        <Field label="Role" hint={ROLE_TEXTS[role].hint}>
          {(id) => <RoleChoice id={id} value={role} onChange={setRole} />}
        </Field>
      )}
    </FormDialog>
  );
}
