import { type ControlFlags, control } from "../run/control";

export default function reject(run: string, story: string, flags: ControlFlags) {
  return control(flags, async ({ api }) => [
    await api.story.reject.mutate({ run, story, note: flags.note }),
    `${story} goes back to the agent.`,
  ]);
}
