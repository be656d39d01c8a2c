"use client";

import { useSearchParams } from "next/navigation";
import { Field } from "@/components/common/field";
import { Input } from "@/components/ui/input";
import { AuthCard } from "./auth-card";
import { AuthForm } from "./auth-form";
import { SetupLinkNeeded } from "./setup-page";
import { signInAndGo, useSetupNeeded } from "./sign-in";

export function LoginPage() {
  const next = useSearchParams().get("callbackUrl") ?? "/";
  if (useSetupNeeded()) return <SetupLinkNeeded />;
  return (
    <AuthCard title="Sign in to Ralph Fleet" description="Watch, steer and approve your team’s runs.">
      <AuthForm submitLabel="Sign in" onSubmit={(field) => signInAndGo(field("email"), field("password"), next)}>
        <Field label="Email">
          {(id) => <Input id={id} name="email" type="email" autoComplete="username" required autoFocus />}
        </Field>
        <Field label="Password">
          {(id) => <Input id={id} name="password" type="password" autoComplete="current-password" required />}
        </Field>
      </AuthForm>
    </AuthCard>
  );
}
