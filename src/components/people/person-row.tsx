import { useMutation } from "@tanstack/react-query";
import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { FormDialog } from "@/components/common/form-dialog";
import { ItemRow } from "@/components/common/item-row";
import { ShownOnce } from "@/components/common/shown-once";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { listSome } from "@/core/text";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { type Standing, StandingField } from "./standing";

type Person = RouterOutputs["people"]["list"]["people"][number];

function AccessDialog({ person, onClose }: { person: Person; onClose: () => void }) {
  const { email, isAdmin, canCreateProjects } = person;
  const [standing, setStanding] = useState<Standing>({ isAdmin, canCreateProjects });
  const save = useMutation(
    useTRPC().people.update.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title={`Access of ${person.name}`}
      description="Roles in a project are set in its Settings, under Members."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={() => save.mutate({ email, ...standing })}
      onClose={onClose}
    >
      <StandingField value={standing} onChange={setStanding} />
    </FormDialog>
  );
}

function StandingBadge({ isActive, isAdmin, canCreateProjects }: Person) {
  if (!isActive) return <Badge variant="danger">Deactivated</Badge>;
  return (isAdmin || canCreateProjects) && <Badge>{isAdmin ? "Admin" : "Adds projects"}</Badge>;
}

export function PersonRow({ person }: { person: Person }) {
  const { name, email, isActive, isAdmin, projects } = person;
  const trpc = useTRPC();
  const update = useMutation(trpc.people.update.mutationOptions());
  const signOut = useMutation(trpc.people.signOut.mutationOptions());
  const reset = useMutation(trpc.people.issueReset.mutationOptions({ gcTime: 0 }));
  const [dialog, setDialog] = useState<"access" | "sign-out" | "deactivate" | null>(null);
  const close = () => setDialog(null);
  const roles = listSome(projects.map((project) => `${project.role} of ${project.name}`)) || "no projects";
  return (
    <ItemRow title={name} badges={<StandingBadge {...person} />} detail={isAdmin ? email : `${email} · ${roles}`}>
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <Button variant="ghost" size="icon-sm" aria-label={`Manage ${name}`}>
            <Ellipsis />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent align="end">
          {isActive ? (
            <>
              <DropdownMenuItem onSelect={() => setDialog("access")}>Change access</DropdownMenuItem>
              <DropdownMenuItem onSelect={() => reset.mutate({ email })}>Reset password</DropdownMenuItem>
              <DropdownMenuItem onSelect={() => setDialog("sign-out")}>Sign out everywhere</DropdownMenuItem>
              <DropdownMenuItem onSelect={() => setDialog("deactivate")}>Deactivate</DropdownMenuItem>
            </>
          ) : (
            <DropdownMenuItem onSelect={() => update.mutate({ email, isActive: true })}>Reactivate</DropdownMenuItem>
          )}
        </DropdownMenuContent>
      </DropdownMenu>
      {dialog === "access" && <AccessDialog person={person} onClose={close} />}
      <ConfirmDialog
        open={dialog === "sign-out"}
        onOpenChange={close}
        title={`Sign ${name} out everywhere?`}
        description="Their browsers are signed out and their tokens are revoked. They can sign in again."
        confirmLabel="Sign out"
        onConfirm={() => signOut.mutate({ email })}
      />
      <ConfirmDialog
        open={dialog === "deactivate"}
        onOpenChange={close}
        title={`Deactivate ${name}?`}
        description="They are shut out at once, and their tokens are revoked. Their roles and their history stay, and runs that they started go on."
        confirmLabel="Deactivate"
        onConfirm={() => update.mutate({ email, isActive: false })}
      />
      {reset.data && (
        <ShownOnce
          title="The reset link"
          description={`Send this link to ${email}. It works once, for a day. Their password holds until then.`}
          secret={reset.data.link}
          onClose={reset.reset}
        />
      )}
    </ItemRow>
  );
}
