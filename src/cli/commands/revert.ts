import { type ControlFlags, control } from "../run/control";

export function takeBack(input: { run: string; story: string; redo: boolean }, flags: ControlFlags) {
  return control(flags, async ({ api }) => {
    const { run, dependents } = await api.story.revert.mutate(input);
    const what = `${input.story} will be taken back through the checks${input.redo ? ", and then done again" : ""}.`;
    return [run, dependents.length > 0 ? `${what} These depend on it: ${dependents.join(", ")}.` : what];
  });
}

export default function revert(run: string, story: string, flags: ControlFlags) {
  return takeBack({ run, story, redo: false }, flags);
}
