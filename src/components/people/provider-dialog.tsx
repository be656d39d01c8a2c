import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, useState } from "react";
import { Choice } from "@/components/common/choice";
import { CopyCommand } from "@/components/common/copy";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { PROVIDER_KINDS, type ProviderKind } from "@/core/sign-in";
import { splitList } from "@/lib/form";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

type Listing = RouterOutputs["sso"]["list"];
export type Provider = Listing["providers"][number];

const KIND_LABELS: Record<ProviderKind, string> = { oidc: "OpenID Connect", github: "GitHub", google: "Google" };

function VerbatimField(props: ComponentProps<typeof TextField>) {
  return <TextField autoComplete="off" autoCapitalize="off" spellCheck={false} {...props} />;
}

function freeId(kind: ProviderKind, providers: Provider[]): string {
  let id: string = kind;
  for (let count = 2; providers.some((provider) => provider.id === id); count++) id = `${kind}-${count}`;
  return id;
}

export function ProviderDialog({
  providers,
  callbackPrefix,
  existing,
  onClose,
}: Listing & { existing?: Provider; onClose: () => void }) {
  const [kind, setKind] = useState(existing?.kind ?? "oidc");
  const save = useMutation(useTRPC().sso.save.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }));
  const id = existing?.id ?? freeId(kind, providers);

  function submit(field: (name: string) => string) {
    const optional = (name: string) => field(name).trim() || undefined;
    save.mutate({
      ...{ id, kind, label: optional("label") ?? KIND_LABELS[kind], issuer: optional("issuer") },
      ...{ clientId: field("clientId"), clientSecret: optional("clientSecret"), groupsClaim: optional("groupsClaim") },
      extraScopes: splitList(field("extraScopes"), /[\s,]/),
      allowedDomains: splitList(field("allowedDomains"), /[\s,@]/),
      allowedGroups: splitList(field("allowedGroups"), ","),
    });
  }

  return (
    <FormDialog
      title={existing ? `Change ${existing.label}` : "Add a provider"}
      description="Register a web application at the provider, with this redirect address."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={submit}
      onClose={onClose}
    >
      <CopyCommand command={callbackPrefix + id} />
      <div className="grid gap-4 sm:grid-cols-2">
        {!existing && (
          <Field label="Kind">
            {(fieldId) => (
              <Choice
                id={fieldId}
                options={PROVIDER_KINDS.map((each) => [each, KIND_LABELS[each]])}
                value={kind}
                onChange={(chosen) => setKind(chosen as ProviderKind)}
              />
            )}
          </Field>
        )}
        <VerbatimField
          label="Name on the button"
          name="label"
          placeholder={KIND_LABELS[kind]}
          defaultValue={existing?.label}
        />
      </div>
      {kind !== "google" && (
        <VerbatimField
          label={kind === "oidc" ? "Issuer" : "Address"}
          name="issuer"
          type="url"
          required={kind === "oidc"}
          placeholder={kind === "oidc" ? "https://login.example.com" : "https://github.com"}
          defaultValue={existing?.issuer}
        />
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <VerbatimField label="Client ID" name="clientId" required defaultValue={existing?.clientId} />
        <VerbatimField
          label="Client secret"
          name="clientSecret"
          type="password"
          autoComplete="new-password"
          required={!existing}
          placeholder={existing && "Unchanged"}
        />
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <VerbatimField
          label="Allowed domains"
          name="allowedDomains"
          hint="Anyone with a verified address there gets an account, in no project."
          defaultValue={existing?.allowedDomains.join(", ")}
        />
        {kind !== "google" && (
          <VerbatimField
            label="Allowed groups"
            name="allowedGroups"
            hint={
              kind === "github" ? "Likewise for organisations, or organisation/team." : "Likewise, separated by commas."
            }
            defaultValue={existing?.allowedGroups.join(", ")}
          />
        )}
      </div>
      {kind === "oidc" && (
        <div className="grid grid-cols-2 gap-4">
          <VerbatimField
            label="Groups claim"
            name="groupsClaim"
            placeholder="groups"
            defaultValue={existing?.groupsClaim}
          />
          <VerbatimField label="Extra scopes" name="extraScopes" defaultValue={existing?.extraScopes.join(" ")} />
        </div>
      )}
    </FormDialog>
  );
}
