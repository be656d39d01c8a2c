import { type ReactNode, useState } from "react";
import { FormError } from "@/components/common/field";
import { Button } from "@/components/ui/button";
import { messageOf } from "@/core/errors";
import { submitWith } from "@/lib/form";

interface AuthFormProps {
  submitLabel: string;
  onSubmit: (field: (name: string) => string) => Promise<unknown>;
  children: ReactNode;
}

export function AuthForm({ submitLabel, onSubmit, children }: AuthFormProps) {
  const [state, setState] = useState<{ busy: boolean; message?: string }>({ busy: false });
  const submit = submitWith((field) => {
    setState({ busy: true });
    onSubmit(field).catch((error) => setState({ busy: false, message: messageOf(error) }));
  });
  return (
    // POST keeps the password out of the address, should the form be sent before its script has loaded.
    <form method="post" onSubmit={submit} className="grid gap-4 rounded-xl border bg-card p-6 shadow-xs">
      {children}
      <FormError error={state.message ? { message: state.message } : null} />
      <Button type="submit" size="lg" disabled={state.busy}>
        {submitLabel}
      </Button>
    </form>
  );
}
