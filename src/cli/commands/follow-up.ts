import { type ControlFlags, control } from "../run/control";

export default function followUp(run: string, text: string, flags: ControlFlags & { story?: string }) {
  return control(flags, async ({ api }) => [
    await api.run.followUp.mutate({ run, text, story: flags.story }),
    "The follow-up is added.",
  ]);
}
