import { useMutation, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { toast } from "sonner";
import { NewPasswordField } from "@/components/auth/new-password-field";
import { describeRefusal, goToProvider } from "@/components/auth/sign-in";
import { FormError, TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { ItemRow } from "@/components/common/item-row";
import { Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CONNECT_PATH } from "@/core/sign-in";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

type Security = RouterOutputs["account"]["security"];

function PasswordDialog({ onClose }: { onClose: () => void }) {
  function onSuccess() {
    toast.success("Your password is changed.");
    onClose();
  }
  const change = useMutation(
    useTRPC().account.changePassword.mutationOptions({ meta: { inlineError: true }, onSuccess }),
  );
  return (
    <FormDialog
      title="Change your password"
      description="This signs your other browsers out and turns notifications off. Tokens stay."
      submitLabel="Change password"
      busy={change.isPending}
      error={change.error}
      onSubmit={(field) => change.mutate({ current: field("current"), password: field("password") })}
      onClose={onClose}
    >
      <TextField label="Current password" name="current" type="password" autoComplete="current-password" required />
      <NewPasswordField label="New password" />
    </FormDialog>
  );
}

function Methods({ hasPassword, providers }: Security) {
  const [isChanging, setChanging] = useState(false);
  const disconnect = useMutation(useTRPC().account.disconnectProvider.mutationOptions());
  const connect = useMutation({ mutationFn: (id: string) => goToProvider(id, CONNECT_PATH) });
  return (
    <Section title="Ways to sign in">
      <FormError error={describeRefusal(useSearchParams().get("error"))} />
      <Card className="divide-y">
        <ItemRow title="Password" detail={hasPassword ? "Set" : "None. An admin can give you a link that sets one."}>
          {hasPassword && (
            <Button variant="ghost" onClick={() => setChanging(true)}>
              Change
            </Button>
          )}
        </ItemRow>
        {providers.map(({ id, label, isConnected }) => (
          <ItemRow key={id} title={label} detail={isConnected ? "Connected" : "Not connected"}>
            <Button
              variant="ghost"
              onClick={() => (isConnected ? disconnect.mutate({ providerId: id }) : connect.mutate(id))}
            >
              {isConnected ? "Disconnect" : "Connect"}
            </Button>
          </ItemRow>
        ))}
      </Card>
      {isChanging && <PasswordDialog onClose={() => setChanging(false)} />}
    </Section>
  );
}

function Browsers({ sessions }: Security) {
  const signOut = useMutation(useTRPC().account.signBrowserOut.mutationOptions());
  return (
    <Section title="Signed-in browsers" description="Each stays signed in for 30 days.">
      <Card className="divide-y">
        {sessions.map(({ id, method, address, createdAt, isCurrent }) => (
          <ItemRow
            key={id}
            title={address}
            badges={isCurrent && <Badge variant="success">This browser</Badge>}
            detail={
              <>
                {method} · Signed in <RelativeTime at={createdAt} />
              </>
            }
          >
            {!isCurrent && (
              <Button variant="ghost" onClick={() => signOut.mutate({ sessionId: id })}>
                Sign out
              </Button>
            )}
          </ItemRow>
        ))}
      </Card>
    </Section>
  );
}

export function SignInMethods() {
  const query = useQuery(useTRPC().account.security.queryOptions());
  return (
    <QueryBoundary query={query}>
      {(security) => (
        <>
          <Methods {...security} />
          <Browsers {...security} />
        </>
      )}
    </QueryBoundary>
  );
}
