import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { credentialSchema, requireFittingCredential } from "../hub/credential";
import { readDefaultBranch } from "../hub/remote";
import { defineOperation } from "../operation";
import { findProject } from "./find";
import { lockProject } from "./lock";
import { remoteOf } from "./remote-of";
import { resolveSource, sourceSchema } from "./source";

/** For a repository that has moved, or a server that has. It takes an admin, as the server's own git login is used. */
export const setSource = defineOperation({
  permission: "project:add-path",
  input: z.object({ projectId: z.string(), source: sourceSchema, credential: credentialSchema.optional() }),
  async run({ db, hubs, vault, bus, actor }, { projectId, source: text, credential = null }) {
    await findProject(db, projectId);
    const origin = await resolveSource(actor, text);
    if (credential) requireFittingCredential(origin.source, credential);
    const hub = await hubs.open(projectId);
    // A stored credential goes only to the address that it was given for.
    const sealedCredential = credential && vault.seal(JSON.stringify(credential));
    const place = { ...origin, sealedCredential, usesServerLogin: true };
    const defaultBranch = await readDefaultBranch(hub, remoteOf({ db, vault }, place));
    await db.$transaction(async (tx) => {
      const earlier = await lockProject(tx, projectId);
      const other = await tx.project.findUnique({ where: { sourceKind_source: origin } });
      if (other) throw new UserError("conflict", `${origin.source} is the project ${other.name} already.`);
      await tx.project.update({ where: { id: projectId }, data: { ...place, defaultBranch } });
      await recordAudit(tx, actor, {
        action: "project.source_set",
        summary: `Moved the project ${earlier.name} to ${origin.source}`,
        projectId,
        data: {
          before: { source: earlier.source, defaultBranch: earlier.defaultBranch },
          after: { source: origin.source, defaultBranch },
        },
      });
    });
    bus.emit("changed", "projects");
    return { source: origin.source };
  },
});
