import { useMutation } from "@tanstack/react-query";
import { currentSubscription } from "@/components/push/subscription";

export function useSignOut(): () => void {
  const { mutate } = useMutation({
    async mutationFn() {
      // Notifications name runs and stories, so they end with the session.
      await (await currentSubscription())?.unsubscribe();
      const { signOut } = await import("next-auth/react");
      await signOut({ redirect: false });
      location.assign("/login");
    },
  });
  return () => mutate();
}
