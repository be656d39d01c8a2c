import { useMutation, useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { toast } from "sonner";
import { FormError } from "@/components/common/field";
import { Notice, Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Label } from "@/components/ui/label";
import { Switch } from "@/components/ui/switch";
import { useTRPC, useTRPCClient } from "@/lib/trpc";
import { currentSubscription, findPushObstacle, subscribe } from "./subscription";

export function Notifications() {
  const id = useId();
  const api = useTRPCClient().push;
  const state = useQuery({
    queryKey: ["push-state"],
    async queryFn() {
      const endpoint = (await currentSubscription())?.endpoint ?? null;
      return { obstacle: findPushObstacle(), endpoint, ...(await api.status.query({ endpoint })) };
    },
  });
  const turn = useMutation({
    async mutationFn({ on, publicKey }: { on: boolean; publicKey: string }) {
      if (on) {
        const { endpoint = "", keys } = (await subscribe(publicKey)).toJSON();
        return api.subscribe.mutate({ endpoint, p256dh: keys?.p256dh ?? "", auth: keys?.auth ?? "" });
      }
      const subscription = await currentSubscription();
      if (subscription) await api.unsubscribe.mutate({ endpoint: subscription.endpoint });
      await subscription?.unsubscribe();
    },
    meta: { inlineError: true },
    onSettled: () => state.refetch(),
  });
  const test = useMutation(
    useTRPC().push.test.mutationOptions({ onSuccess: () => toast.success("Sent. It should arrive in a moment.") }),
  );

  return (
    <Section title="Notifications">
      <Card>
        <QueryBoundary query={state}>
          {({ obstacle, endpoint, publicKey, subscribed }) => (
            <div className="grid grid-cols-1 gap-3 p-4">
              <div className="flex items-center justify-between gap-6">
                <div>
                  <Label htmlFor={id}>Notify this device</Label>
                  <p className="text-muted-foreground text-xs">
                    When a run ends, or a run or a story needs a person. A tap opens its page.
                  </p>
                </div>
                <Switch
                  id={id}
                  checked={turn.isPending ? turn.variables.on : subscribed}
                  disabled={Boolean(obstacle) || turn.isPending}
                  onCheckedChange={(on) => turn.mutate({ on, publicKey })}
                />
              </div>
              {obstacle ? <Notice warning>{obstacle}</Notice> : <FormError error={turn.error} />}
              {subscribed && endpoint && (
                <Button
                  variant="outline"
                  className="w-fit"
                  disabled={test.isPending}
                  onClick={() => test.mutate({ endpoint })}
                >
                  Send a test
                </Button>
              )}
            </div>
          )}
        </QueryBoundary>
      </Card>
    </Section>
  );
}
