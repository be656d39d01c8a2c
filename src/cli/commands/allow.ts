import { type ControlFlags, control } from "../run/control";

export default function allow(name: string, host: string, flags: ControlFlags) {
  return control(name, flags, async ({ api }, run) => [
    await api.network.allow.mutate({ run, host }),
    `${host} is allowed, for this run and its project.`,
  ]);
}
