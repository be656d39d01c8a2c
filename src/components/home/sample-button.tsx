import { useMutation } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import { IfMay } from "@/components/common/if-may";
import { Button, type ButtonProps } from "@/components/ui/button";
import { runPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";

export function SampleButton(props: ButtonProps) {
  const router = useRouter();
  const start = useMutation(
    useTRPC().sample.start.mutationOptions({ onSuccess: ({ id }) => router.push(runPath(id)) }),
  );
  const busy = start.isPending || start.isSuccess;
  return (
    <IfMay permission="project:add-path">
      <Button disabled={busy} onClick={() => start.mutate()} {...props}>
        <FlaskConical />
        {busy ? "Starting the sample…" : "Try the sample project"}
      </Button>
    </IfMay>
  );
}
