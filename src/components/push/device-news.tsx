import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { FormDialog } from "@/components/common/form-dialog";
import { ItemRow } from "@/components/common/item-row";
import { EditButton } from "@/components/common/row-actions";
import { describeInterests, type Interests, useInterestFields } from "@/components/notify/interests";
import { Button } from "@/components/ui/button";
import { useTRPC } from "@/lib/trpc";

interface DeviceProps {
  endpoint: string;
  interests: Interests;
  onChanged(): Promise<unknown>;
}

function NewsDialog({ endpoint, interests: stored, onChanged, onClose }: DeviceProps & { onClose(): void }) {
  const { fields, interests } = useInterestFields(stored);
  const choose = useMutation(
    useTRPC().push.choose.mutationOptions({ meta: { inlineError: true }, onSuccess: () => onChanged().then(onClose) }),
  );
  return (
    <FormDialog
      title="What this device is told of"
      description="Each of your devices has its own choice."
      submitLabel="Save"
      busy={choose.isPending}
      error={choose.error}
      onSubmit={() => choose.mutate({ endpoint, ...interests })}
      onClose={onClose}
    >
      {fields}
    </FormDialog>
  );
}

export function DeviceNews(device: DeviceProps) {
  const [isEditing, setEditing] = useState(false);
  const test = useMutation(
    useTRPC().push.test.mutationOptions({ onSuccess: () => toast.success("Sent. It should arrive in a moment.") }),
  );
  return (
    <ItemRow title="What it is told of" detail={describeInterests(device.interests)}>
      <Button
        variant="outline"
        size="sm"
        disabled={test.isPending}
        onClick={() => test.mutate({ endpoint: device.endpoint })}
      >
        Test
      </Button>
      <EditButton what="what this device is told of" onClick={() => setEditing(true)} />
      {isEditing && <NewsDialog {...device} onClose={() => setEditing(false)} />}
    </ItemRow>
  );
}
