import { randomUUID } from "node:crypto";
import { z } from "zod";
import { may } from "../auth/actor";
import { credentialSchema, requireFittingCredential } from "../hub/credential";
import { fetchBranches, readDefaultBranch } from "../hub/remote";
import { defineOperation } from "../operation";
import { createProject, refuseIfHidden } from "./create";
import { findProject, toProjectView } from "./find";
import { remoteOf } from "./remote-of";
import { setCredential } from "./set-credential";
import { resolveSource, sourceSchema } from "./source";

export const addProject = defineOperation({
  permission: "project:create",
  input: z.object({
    source: sourceSchema,
    name: z.string().trim().max(100).optional(),
    credential: credentialSchema.optional(),
  }),
  async run(context, input) {
    const origin = await resolveSource(context.actor, input.source);
    const { credential = null } = input;
    if (credential) requireFittingCredential(origin.source, credential);
    const existing = await context.db.project.findUnique({ where: { sourceKind_source: origin } });
    if (existing) refuseIfHidden(context.actor, existing);
    if (existing && credential) await setCredential(context, { projectId: existing.id, credential });
    if (existing) return toProjectView(await findProject(context.db, existing.id));

    const id = randomUUID();
    const hub = await context.hubs.open(id);
    let isKept = false;
    try {
      const sealedCredential = credential && context.vault.seal(JSON.stringify(credential));
      const usesServerLogin = may(context.actor, "project:add-path");
      const remote = remoteOf(context, { ...origin, sealedCredential, usesServerLogin });
      const defaultBranch = await readDefaultBranch(hub, remote);
      await fetchBranches(hub, remote);
      const name =
        input.name ||
        origin.source
          .replace(/\/?\.git$/, "")
          .split(/[/:]/)
          .at(-1) ||
        "project";
      const project = await createProject(context, { ...origin, id, name, defaultBranch, sealedCredential });
      isKept = project.id === id;
      return toProjectView(project);
    } finally {
      if (!isKept) await context.hubs.remove(id);
    }
  },
});
