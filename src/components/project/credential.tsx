import { useMutation } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { useState } from "react";
import { ConfirmDelete } from "@/components/common/confirm-dialog";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { IfMay } from "@/components/common/if-may";
import { Section } from "@/components/common/section";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Textarea } from "@/components/ui/textarea";
import { type RouterInputs, type RouterOutputs, useTRPC } from "@/lib/trpc";

const takesToken = (source: string) => source === "" || source.startsWith("http");

/** A token for an HTTPS address, else a deploy key. */
function CredentialFields({ source, required }: { source: string; required?: boolean }) {
  if (!takesToken(source)) {
    return (
      <Field label="Deploy key" hint="The private half, without a passphrase. Read access is enough.">
        {(id) => (
          <Textarea
            id={id}
            name="privateKey"
            required={required}
            className="max-h-40 font-mono text-xs"
            autoComplete="off"
            spellCheck={false}
          />
        )}
      </Field>
    );
  }
  return (
    <div className="grid gap-3 md:grid-cols-[2fr_1fr]">
      <TextField
        label="Token"
        hint="Read access is enough. An SSH address takes a deploy key."
        name="token"
        type="password"
        required={required}
        autoComplete="new-password"
      />
      <TextField label="User name" name="username" placeholder="Optional" autoComplete="off" autoCapitalize="off" />
    </div>
  );
}

export function OptionalCredential({ source }: { source: string }) {
  if (/^(\/|~|file:)/.test(source)) return null;
  return (
    <details>
      <summary className="w-fit cursor-pointer py-1 text-muted-foreground">Private repository</summary>
      <div className="pt-2">
        <CredentialFields source={source} />
      </div>
    </details>
  );
}

export function readCredential(field: (name: string) => string): RouterInputs["project"]["add"]["credential"] {
  if (field("privateKey").trim()) return { kind: "key", privateKey: field("privateKey") };
  if (field("token").trim())
    return { kind: "token", token: field("token"), username: field("username").trim() || undefined };
}

export function RemoteAccess({
  project: { id: projectId, source, hasCredential },
}: {
  project: RouterOutputs["project"]["get"];
}) {
  const { setCredential } = useTRPC().project;
  const [editing, setEditing] = useState(false);
  const save = useMutation(
    setCredential.mutationOptions({ meta: { inlineError: true }, onSuccess: () => setEditing(false) }),
  );
  const remove = useMutation(setCredential.mutationOptions());
  const kind = takesToken(source) ? "token" : "deploy key";
  return (
    <Section title="Access to the remote" description="Only the server uses it. Workers and agents never see it.">
      <Card className="flex items-center gap-2 py-2 pr-2 pl-4">
        {hasCredential && <Lock className="size-3 shrink-0" />}
        <span className="flex-1">
          {hasCredential ? `A ${kind} is stored.` : "None. A public repository needs none."}
        </span>
        <IfMay permission="project:configure">
          <Button variant="outline" size="sm" onClick={() => setEditing(true)}>
            {hasCredential ? "Replace" : "Add"} {kind}
          </Button>
        </IfMay>
        {hasCredential && (
          <IfMay permission="project:configure">
            <ConfirmDelete
              what={`the ${kind}`}
              description="No new run can fetch a private repository without it."
              onConfirm={() => remove.mutate({ projectId, credential: null })}
            />
          </IfMay>
        )}
      </Card>
      {editing && (
        <FormDialog
          title={`Set the ${kind}`}
          description="It is tried before it is stored, and never shown again."
          submitLabel="Save"
          busy={save.isPending}
          error={save.error}
          onSubmit={(field) => {
            const credential = readCredential(field);
            if (credential) save.mutate({ projectId, credential });
          }}
          onClose={() => setEditing(false)}
        >
          <CredentialFields source={source} required />
        </FormDialog>
      )}
    </Section>
  );
}
