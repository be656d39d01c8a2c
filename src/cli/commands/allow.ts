import { type ControlFlags, control } from "../run/control";

export default function allow(run: string, host: string, flags: ControlFlags) {
  return control(flags, async ({ api }) => [
    await api.network.allow.mutate({ run, host }),
    `${host} is allowed, for this run and its project.`,
  ]);
}
