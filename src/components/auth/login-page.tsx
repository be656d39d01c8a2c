"use client";

import { useSearchParams } from "next/navigation";
import { FormError, TextField } from "@/components/common/field";
import { AuthCard } from "./auth-card";
import { AuthForm } from "./auth-form";
import { ProviderButtons } from "./provider-buttons";
import { SetupLinkNeeded } from "./setup-page";
import { describeRefusal, signInAndGo, useEntrance } from "./sign-in";

export function LoginPage() {
  const params = useSearchParams();
  const next = params.get("callbackUrl") ?? "/";
  const { needed, providers } = useEntrance();
  if (needed) return <SetupLinkNeeded />;
  return (
    <AuthCard title="Sign in to Ralph Fleet" description="Watch, steer and approve your team’s runs.">
      <FormError error={describeRefusal(params.get("error"))} />
      <AuthForm submitLabel="Sign in" onSubmit={(field) => signInAndGo(field("email"), field("password"), next)}>
        <TextField label="Email" name="email" type="email" autoComplete="username" required autoFocus />
        <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
      </AuthForm>
      <ProviderButtons providers={providers} next={next} />
    </AuthCard>
  );
}
