import { type ControlFlags, control } from "../run/control";

export default function skip(run: string, story: string, flags: ControlFlags) {
  return control(flags, async ({ api }) => [await api.story.skip.mutate({ run, story }), `${story} is skipped.`]);
}
