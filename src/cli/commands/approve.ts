import { type ControlFlags, control } from "../run/control";

export default function approve(run: string, story: string, flags: ControlFlags & { commit?: string }) {
  return control(flags, async ({ api }) => [
    await api.story.approve.mutate({ run, story, commit: flags.commit }),
    `${story} is approved, and lands if it passes the checks.`,
  ]);
}
