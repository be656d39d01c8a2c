import { z } from "zod";
import { patchOfFile, readProjectFile } from "@/core/config/project-file";
import { PROJECT_FILE } from "@/core/config/project-file-name";
import { MAX_CONFIG_CHARS } from "@/core/config/read-document";
import { entriesOf } from "@/core/config/spelling";
import type { SettingsLayer } from "@/core/settings";
import { storable } from "@/core/text";
import { recordAudit } from "../audit/record";
import { type Actor, may } from "../auth/actor";
import type { Transaction } from "../database/client";
import { fromJson } from "../engine/rows";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { lockProject } from "../project/lock";
import { checkTemplate } from "../template/check";
import { patchProjectLayer } from "./change-project";

// The server never reads the project file from a commit by itself. It keeps the text that a person sent and accepted.

const input = z.object({ projectId: z.string(), text: z.string().max(MAX_CONFIG_CHARS) });

/** What accepting this text would change. */
export const compareProjectFile = defineOperation({
  permission: "read",
  input,
  async run({ db, actor }, { projectId, text }) {
    const project = await findProject(db, projectId);
    const current = fromJson<SettingsLayer>(project.settings);
    const { set, unset } = patchOfFile(project.acceptedFile, text);
    return {
      set,
      unset,
      current,
      isUnconfigured: project.acceptedFile === null && entriesOf(current).length === 0,
      mayAccept: may(actor, "project:configure", projectId),
    };
  },
});

export async function takeProjectFile(tx: Transaction, actor: Actor, projectId: string, text: string): Promise<void> {
  const patch = patchOfFile((await lockProject(tx, projectId)).acceptedFile, text);
  await tx.project.update({ where: { id: projectId }, data: { acceptedFile: storable(text) } });
  await recordAudit(tx, actor, { action: "project.file_accepted", summary: `Accepted ${PROJECT_FILE}`, projectId });
  if (entriesOf(patch.set).length + patch.unset.length > 0) await patchProjectLayer(tx, actor, projectId, patch);
}

export const acceptProjectFile = defineOperation({
  permission: "project:configure",
  input,
  async run({ db, bus, actor, config }, { projectId, text }) {
    await checkTemplate(config, readProjectFile(text));
    await db.$transaction((tx) => takeProjectFile(tx, actor, projectId, text));
    bus.emit("changed", "settings");
  },
});
