import { type ControlFlags, control } from "../run/control";

export default function followUp(runName: string, text: string, flags: ControlFlags & { story?: string }) {
  return control(runName, flags, async ({ api }, run) => [
    await api.run.followUp.mutate({ run, text, story: flags.story }),
    "The follow-up is added.",
  ]);
}
