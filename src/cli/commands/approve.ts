import { type ControlFlags, control } from "../run/control";

export default function approve(runName: string, story: string, flags: ControlFlags & { commit?: string }) {
  return control(runName, flags, async ({ api }, run) => [
    await api.story.approve.mutate({ run, story, commit: flags.commit }),
    `${story} is approved, and lands if it passes the checks.`,
  ]);
}
