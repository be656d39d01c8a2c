import { type ControlFlags, control } from "../run/control";

export default function markDone(runName: string, story: string, flags: ControlFlags) {
  return control(runName, flags, async ({ api }, run) => [
    await api.story.markDone.mutate({ run, story }),
    `${story} is marked done, unverified.`,
  ]);
}
