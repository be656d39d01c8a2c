import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Field } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { useRun } from "@/components/run/run-context";
import { useTRPC } from "@/lib/trpc";
import { ProfilePicker } from "./profile-picker";

export function StoryProfileDialog({ storyKey, onClose }: { storyKey: string; onClose: () => void }) {
  const { run, settings } = useRun();
  const [profile, setProfile] = useState(new Map(Object.entries(settings.storyProfiles)).get(storyKey) ?? null);
  const save = useMutation(
    useTRPC().profile.assign.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title={`Profile of ${storyKey}`}
      description="From its next iteration. The other stories keep theirs."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={() => save.mutate({ run: run.id, to: "story", name: storyKey, profile })}
      onClose={onClose}
    >
      <Field label="Profile">
        {(id) => <ProfilePicker id={id} withAgents noneLabel="The run’s" value={profile} onChange={setProfile} />}
      </Field>
    </FormDialog>
  );
}
