import { type ControlFlags, control } from "../run/control";

export function takeBack(runName: string, input: { story: string; redo: boolean }, flags: ControlFlags) {
  return control(runName, flags, async ({ api }, id) => {
    const { run, dependents } = await api.story.revert.mutate({ ...input, run: id });
    const what = `${input.story} will be taken back through the checks${input.redo ? ", and then done again" : ""}.`;
    return [run, dependents.length > 0 ? `${what} These depend on it: ${dependents.join(", ")}.` : what];
  });
}

export default function revert(run: string, story: string, flags: ControlFlags) {
  return takeBack(run, { story, redo: false }, flags);
}
