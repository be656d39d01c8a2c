import { z } from "zod";
import { settingsLayerSchema } from "@/core/settings";
import { type Actor, authorize } from "../auth/actor";

/** Settings that it does not name stay as they are. Those in `unset` are inherited again. */
export const patchSchema = z.object({
  set: settingsLayerSchema.default({}),
  unset: z.array(settingsLayerSchema.keyof()).default([]),
});
type Patch = z.infer<typeof patchSchema>;

export function authorizePatch(actor: Actor, { set, unset }: Patch): void {
  // What is inherited may be "off".
  if (set.sandbox === false || unset.includes("sandbox")) authorize(actor, "sandbox:disable");
}

export function describePatch({ set, unset }: Patch) {
  const names = [...new Set([...Object.keys(set), ...unset])].join(", ") || "nothing";
  const summary = `Changed the settings: ${names}${set.sandbox === false ? " (turned the sandbox off)" : ""}`;
  return { summary, data: { set, unset } };
}
