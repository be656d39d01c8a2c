import { type ControlFlags, control } from "../run/control";

export default function markDone(run: string, story: string, flags: ControlFlags) {
  return control(flags, async ({ api }) => [
    await api.story.markDone.mutate({ run, story }),
    `${story} is marked done, unverified.`,
  ]);
}
