import type { SettingsLayer } from "@/core/settings";
import type { Actor } from "../auth/actor";
import type { Transaction } from "../database/client";
import type { Project } from "../database/generated/client";
import { fromJson } from "../engine/rows";

export const SERVER_KEY = "settings";

export const personalKey = ({ kind, id }: Actor) => `settings of ${id ?? kind}`;

export async function loadSettingLayers(
  { db, actor }: { db: Transaction; actor: Actor },
  project?: Pick<Project, "settings">,
) {
  const stored = await db.serverValue.findMany({ where: { key: { in: [SERVER_KEY, personalKey(actor)] } } });
  const layerAt = (wanted: string) => fromJson<SettingsLayer>(stored.find(({ key }) => key === wanted)?.value ?? {});
  return {
    server: layerAt(SERVER_KEY),
    person: layerAt(personalKey(actor)),
    project: fromJson<SettingsLayer>(project?.settings ?? {}),
  };
}
