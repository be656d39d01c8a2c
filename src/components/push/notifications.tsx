import { useMutation, useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { FormError } from "@/components/common/field";
import { Notice, Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { Card } from "@/components/ui/card";
import { Label } from "@/components/ui/label";
import { Switch } from "@/components/ui/switch";
import { useTRPCClient } from "@/lib/trpc";
import { DeviceNews } from "./device-news";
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
  const { endpoint, interests } = state.data ?? {};

  return (
    <Section title="This device">
      <Card className="divide-y">
        <QueryBoundary query={state}>
          {({ obstacle, publicKey, subscribed }) => (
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
            </div>
          )}
        </QueryBoundary>
        {endpoint && interests && <DeviceNews endpoint={endpoint} interests={interests} onChanged={state.refetch} />}
      </Card>
    </Section>
  );
}
