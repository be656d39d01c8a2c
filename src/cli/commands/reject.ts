import { type ControlFlags, control } from "../run/control";

export default function reject(runName: string, story: string, flags: ControlFlags) {
  return control(runName, flags, async ({ api }, run) => [
    await api.story.reject.mutate({ run, story, note: flags.note }),
    `${story} goes back to the agent.`,
  ]);
}
