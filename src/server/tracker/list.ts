import { z } from "zod";
import { UserError } from "@/core/errors";
import { FORGE_LABELS } from "@/core/forge/address";
import { resolveSettings } from "@/core/settings";
import { BEADS_FILE } from "@/core/tracker/bead-records";
import { listEpics } from "@/core/tracker/beads";
import { startRunSchema } from "@/protocol/inputs";
import { findConnection } from "../forge/connection";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { loadSettingLayers } from "../run/setting-layers";
import { baseReader } from "./base";
import { findBeads } from "./beads/tracker";

interface Available {
  kind: "prd" | "beads" | "issues";
  isAvailable: boolean;
  /** Where it reads, or why it cannot. */
  detail: string;
  epics?: ReturnType<typeof listEpics>;
}

async function describeBeads(open: () => ReturnType<typeof findBeads>): Promise<Available> {
  try {
    const { store, list } = open();
    const beads = await list();
    if (!beads) return { kind: "beads", isAvailable: false, detail: `The repository has no ${BEADS_FILE}.` };
    const detail = store ? `Through ${store.name} in the checkout` : `The committed ${BEADS_FILE}`;
    return { kind: "beads", isAvailable: true, detail, epics: listEpics(beads) };
  } catch (error) {
    if (error instanceof UserError) return { kind: "beads", isAvailable: false, detail: error.message };
    throw error;
  }
}

/** It may fetch the repository and run bd, so it is for those who can start a run. */
export const listTrackers = defineOperation({
  permission: "run:start",
  input: z.object({ projectId: z.string(), base: startRunSchema.shape.base }),
  async run(context, { projectId, base }): Promise<Available[]> {
    const project = await findProject(context.db, projectId);
    const forge = await findConnection(context, projectId);
    const { baseBranch } = resolveSettings(await loadSettingLayers(context, project)).settings;
    return [
      { kind: "prd", isAvailable: true, detail: "A file in the repository, or one stored on the server" },
      await describeBeads(() => findBeads(project, baseReader(context, project, base, baseBranch))),
      {
        kind: "issues",
        isAvailable: forge !== null,
        detail: forge ? `${forge.repository} on ${FORGE_LABELS[forge.kind]}` : "The project is connected to no forge.",
      },
    ];
  },
});
