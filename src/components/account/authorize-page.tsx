"use client";

import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { AuthForm } from "@/components/auth/auth-form";
import { TextField } from "@/components/common/field";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { Notice } from "@/components/common/section";
import { EmptyState } from "@/components/common/states";
import { useTRPC } from "@/lib/trpc";
import { TokenTermFields, type TokenTerms } from "./token-terms";

function Steps() {
  const trpc = useTRPC();
  const describe = useMutation(trpc.token.describeLogin.mutationOptions({ meta: { inlineError: true } }));
  const approve = useMutation(trpc.token.approveLogin.mutationOptions({ meta: { inlineError: true } }));
  const [terms, setTerms] = useState<TokenTerms>({ scope: "full", days: 90, projectId: null });
  const login = describe.data;

  if (approve.isSuccess) {
    return <EmptyState icon={CircleCheck} title="The command is signed in" description="Go back to your terminal." />;
  }
  if (!login) {
    return (
      <AuthForm key="code" submitLabel="Continue" onSubmit={(field) => describe.mutateAsync({ code: field("code") })}>
        <TextField
          label="Code"
          hint="From ralph-fleet login in your own terminal. Never enter one that someone sent you."
          name="code"
          className="font-mono uppercase"
          placeholder="XXXX-XXXX"
          autoComplete="off"
          required
          autoFocus
        />
      </AuthForm>
    );
  }
  return (
    <AuthForm key="terms" submitLabel="Allow" onSubmit={() => approve.mutateAsync({ ...terms, code: login.code })}>
      <Notice>
        <strong className="font-medium">{login.name}</strong>, at {login.address}, asks to act in your name.
      </Notice>
      <TokenTermFields terms={terms} onChange={setTerms} />
    </AuthForm>
  );
}

export function AuthorizePage() {
  return (
    <>
      <PageHeader title="Sign in a command" />
      <PageBody className="max-w-md md:pt-12">
        <Steps />
      </PageBody>
    </>
  );
}
