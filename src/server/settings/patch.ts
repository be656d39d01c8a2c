import { z } from "zod";
import { beforeAndAfter } from "@/core/before-and-after";
import { type SettingsLayer, settingsLayerSchema } from "@/core/settings";
import { type Actor, authorize } from "../auth/actor";
import { toJson } from "../engine/rows";

/** Settings that it does not name stay as they are. Those in `unset` are inherited again. */
export const patchSchema = z.object({
  set: settingsLayerSchema.default({}),
  unset: z.array(settingsLayerSchema.keyof()).default([]),
});
export type Patch = z.infer<typeof patchSchema>;

export function authorizePatch(actor: Actor, { set, unset }: Patch): void {
  // What is inherited may be "off".
  if (set.sandbox === false || unset.includes("sandbox")) authorize(actor, "sandbox:disable");
}

/** The layer that results, and the audit entry's words for the change. */
export function applyPatch(layer: SettingsLayer, { set, unset }: Patch) {
  const kept = Object.entries(layer).filter(([name]) => !unset.some((gone) => gone === name));
  const next: SettingsLayer = Object.fromEntries([
    ...kept,
    ...Object.entries(set).filter(([, value]) => value !== undefined),
  ]);
  const data = beforeAndAfter(layer, next);
  const names = Object.keys({ ...data.before, ...data.after }).join(", ") || "nothing";
  const summary = `Changed the settings: ${names}${data.after.sandbox === false ? " (turned the sandbox off)" : ""}`;
  return { next: toJson(next), summary, data };
}
