"use client";

import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { TextField } from "@/components/common/field";
import { Button } from "@/components/ui/button";
import { AuthCard } from "./auth-card";
import { AuthForm } from "./auth-form";
import { NewPasswordField } from "./new-password-field";
import { postJson, signInAndGo, useEntrance } from "./sign-in";

export function SetupLinkNeeded() {
  return (
    <AuthCard
      title="This server has no account yet"
      description="Open the one-time link that the server printed when it started. Only that link can create the first account."
    />
  );
}

export function SetupPage() {
  const token = useSearchParams().get("token");
  const { needed } = useEntrance();

  async function createAccount(field: (name: string) => string) {
    const [name, email, password] = [field("name"), field("email"), field("password")];
    await postJson("/api/setup", { token, name, email, password });
    await signInAndGo(email, password, "/");
  }

  if (needed === false) {
    return (
      <AuthCard title="This server is already set up" description="The set-up link works only once.">
        <Button size="lg" asChild>
          <Link href="/login">Sign in</Link>
        </Button>
      </AuthCard>
    );
  }
  if (!token) return <SetupLinkNeeded />;
  return (
    <AuthCard title="Welcome to Ralph Fleet" description="Create the admin account for this server.">
      <AuthForm submitLabel="Create account" onSubmit={createAccount}>
        <TextField label="Name" name="name" autoComplete="name" required autoFocus />
        <TextField label="Email" name="email" type="email" autoComplete="username" required />
        <NewPasswordField label="Password" />
      </AuthForm>
    </AuthCard>
  );
}
