"use client";

import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";
import { TextField } from "@/components/common/field";
import { LoadingState } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import type { LinkDescription } from "@/server/account/links";
import { AuthCard } from "./auth-card";
import { AuthForm } from "./auth-form";
import { NewPasswordField } from "./new-password-field";
import { ProviderButtons } from "./provider-buttons";
import { postJson, signInAndGo, useEntrance } from "./sign-in";

/** Where an invitation and a reset link lead. */
export function JoinPage() {
  const token = useSearchParams().get("token");
  const { providers } = useEntrance();
  const [link, setLink] = useState<LinkDescription | Error>();
  useEffect(() => void postJson<LinkDescription>("/api/link/describe", { token }).then(setLink, setLink), [token]);

  if (!link) {
    return (
      <AuthCard title="Ralph Fleet" description="Checking your link.">
        <LoadingState />
      </AuthCard>
    );
  }
  if (link instanceof Error) {
    return (
      <AuthCard title="This link does not work" description={link.message}>
        <Button size="lg" asChild>
          <Link href="/login">Sign in</Link>
        </Button>
      </AuthCard>
    );
  }
  const { email } = link;
  const isNew = link.purpose === "invitation";
  async function redeem(field: (name: string) => string) {
    await postJson("/api/link/redeem", { token, name: field("name"), password: field("password") });
    await signInAndGo(email, field("password"), "/");
  }
  return (
    <AuthCard
      title={isNew ? "Join Ralph Fleet" : "Choose a new password"}
      description={isNew ? "You have been invited. Create your account." : "This signs your other browsers out."}
    >
      <AuthForm submitLabel={isNew ? "Create account" : "Set password"} onSubmit={redeem}>
        <TextField label="Email" value={email} autoComplete="username" readOnly />
        {isNew && <TextField label="Name" name="name" autoComplete="name" required autoFocus />}
        <NewPasswordField label="Password" />
      </AuthForm>
      {isNew && <ProviderButtons providers={providers} next="/" />}
    </AuthCard>
  );
}
