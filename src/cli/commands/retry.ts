import { type ControlFlags, control } from "../run/control";

export default function retry(runName: string, story: string, flags: ControlFlags) {
  return control(runName, flags, async ({ api }, run) => [
    await api.story.retry.mutate({ run, story, note: flags.note }),
    `${story} will be tried again.`,
  ]);
}
