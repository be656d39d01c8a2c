import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { credentialSchema, requireFittingCredential } from "../hub/credential";
import { readDefaultBranch } from "../hub/remote";
import { defineOperation } from "../operation";
import { findProject } from "./find";
import { remoteOf } from "./remote-of";

/** Tries the credential before it replaces the one that is stored. Null removes that. */
export const setCredential = defineOperation({
  permission: "project:configure",
  input: z.object({ projectId: z.string(), credential: credentialSchema.nullable() }),
  async run({ db, hubs, vault, bus, actor }, { projectId, credential }) {
    const project = await findProject(db, projectId);
    const { sourceKind, source, sealedCredential: earlier } = project;
    const sealedCredential = credential && vault.seal(JSON.stringify(credential));
    if (sourceKind !== "url") throw new UserError("bad_input", "This project has no remote to sign in to.");
    if (credential) {
      requireFittingCredential(source, credential);
      await readDefaultBranch(await hubs.open(projectId), remoteOf({ db, vault }, { ...project, sealedCredential }));
    }
    await db.$transaction(async (tx) => {
      await tx.project.update({ where: { id: projectId }, data: { sealedCredential } });
      const summary = `${credential ? "Set" : "Removed"} the credential for the remote`;
      const data = { before: { hasCredential: earlier !== null }, after: { hasCredential: credential !== null } };
      await recordAudit(tx, actor, { action: "project.credential_set", summary, projectId, data });
    });
    bus.emit("changed", "projects");
  },
});
