import { type ControlFlags, control } from "../run/control";

export default function skip(runName: string, story: string, flags: ControlFlags) {
  return control(runName, flags, async ({ api }, run) => [
    await api.story.skip.mutate({ run, story }),
    `${story} is skipped.`,
  ]);
}
