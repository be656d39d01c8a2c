import { type ControlFlags, control } from "../run/control";

export default function retry(run: string, story: string, flags: ControlFlags) {
  return control(flags, async ({ api }) => [
    await api.story.retry.mutate({ run, story, note: flags.note }),
    `${story} will be tried again.`,
  ]);
}
