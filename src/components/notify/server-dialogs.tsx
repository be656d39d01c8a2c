import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Choice } from "@/components/common/choice";
import { Field, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Textarea } from "@/components/ui/textarea";
import { MAIL_SECURITIES } from "@/core/notify/channels";
import { splitList } from "@/lib/form";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

type DialogProps = RouterOutputs["notify"]["server"] & { onClose(): void };

const SECURITY_LABELS = { starttls: "STARTTLS (port 587)", tls: "TLS (port 465)", none: "None" };
const meta = { inlineError: true };

export function MailDialog({ mail, onClose }: DialogProps) {
  const [security, setSecurity] = useState(mail?.security ?? "starttls");
  const save = useMutation(useTRPC().notify.setMail.mutationOptions({ meta, onSuccess: onClose }));
  return (
    <FormDialog
      title="Mail server"
      description="Everyone’s e-mail goes through it. An empty host removes it."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={(field) => {
        const [host, port, from] = [field("host").trim(), Number(field("port")), field("from")];
        const login = { user: field("user"), password: field("password") || undefined };
        save.mutate({ mail: host ? { host, port, security, from, ...login } : null });
      }}
      onClose={onClose}
    >
      <div className="grid grid-cols-[1fr_6rem] gap-3">
        <TextField label="Host" name="host" defaultValue={mail?.host} placeholder="smtp.example.com" />
        <TextField label="Port" name="port" type="number" defaultValue={mail?.port ?? 587} />
      </div>
      <Field label="Encryption">
        {(id) => (
          <Choice
            id={id}
            options={Object.entries(SECURITY_LABELS)}
            value={security}
            onChange={(chosen) => setSecurity(MAIL_SECURITIES.find((each) => each === chosen) ?? security)}
          />
        )}
      </Field>
      <TextField label="Sender" name="from" type="email" defaultValue={mail?.from} />
      <TextField label="User" name="user" autoComplete="off" defaultValue={mail?.user} />
      <TextField
        label="Password"
        hint={mail && "Left empty, it stays as it is, unless the host changes."}
        name="password"
        type="password"
        autoComplete="new-password"
      />
    </FormDialog>
  );
}

export function PrivateHostsDialog({ privateHosts, onClose }: DialogProps) {
  const save = useMutation(useTRPC().notify.allowPrivate.mutationOptions({ meta, onSuccess: onClose }));
  return (
    <FormDialog
      title="Private addresses"
      description="Anyone with an account can have the server post to these, and whoever may add projects can have it fetch from them."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={(field) => save.mutate({ hosts: splitList(field("hosts"), /[\s,]+/) })}
      onClose={onClose}
    >
      <Field label="Allowed hosts" hint="One a line, such as ntfy.internal, 10.0.4.0/24 or localhost:8080.">
        {(id) => <Textarea id={id} name="hosts" rows={4} spellCheck={false} defaultValue={privateHosts.join("\n")} />}
      </Field>
    </FormDialog>
  );
}
