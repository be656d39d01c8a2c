import type { SettingsLayer } from "@/core/settings";
import type { Transaction } from "../database/client";
import type { Project } from "../database/generated/client";
import { fromJson } from "../engine/rows";

export async function loadSettingLayers(db: Transaction, project?: Pick<Project, "settings">) {
  const server = await db.serverValue.findUnique({ where: { key: "settings" } });
  return {
    server: fromJson<SettingsLayer>(server?.value ?? {}),
    project: fromJson<SettingsLayer>(project?.settings ?? {}),
  };
}
