import { z } from "zod";
import type { SettingsLayer } from "@/core/settings";
import { recordAudit } from "../audit/record";
import type { Actor } from "../auth/actor";
import type { Transaction } from "../database/client";
import { fromJson } from "../engine/rows";
import { defineOperation } from "../operation";
import { lockProject } from "../project/lock";
import { checkTemplate } from "../template/check";
import { applyPatch, authorizePatch, type Patch, patchSchema } from "./patch";

export async function patchProjectLayer(tx: Transaction, actor: Actor, projectId: string, patch: Patch): Promise<void> {
  authorizePatch(actor, patch);
  const { settings } = await lockProject(tx, projectId);
  const { next, ...change } = applyPatch(fromJson<SettingsLayer>(settings), patch);
  await tx.project.update({ where: { id: projectId }, data: { settings: next } });
  await recordAudit(tx, actor, { action: "project.configured", projectId, ...change });
}

export const changeProjectSettings = defineOperation({
  permission: "project:configure",
  input: patchSchema.extend({ projectId: z.string() }),
  async run({ db, bus, actor, config }, { projectId, ...patch }) {
    await checkTemplate(config, patch.set);
    await db.$transaction((tx) => patchProjectLayer(tx, actor, projectId, patch));
    bus.emit("changed", "settings");
  },
});
