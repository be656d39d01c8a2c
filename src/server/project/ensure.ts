import { hostname } from "node:os";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { may } from "../auth/actor";
import { defineOperation } from "../operation";
import { createProject, refuseIfHidden } from "./create";
import { toProjectView } from "./find";

const text = z.string().min(1).max(1_000);

/** The project of the repository that a command is run in. */
export const ensureProject = defineOperation({
  permission: "read",
  input: z.object({ name: text, path: text, host: text, defaultBranch: text }),
  async run(context, { name, path, host, defaultBranch }) {
    // Only the data folder's owner is known to be on this machine, with the right to name its paths.
    const isLocal = context.actor.kind === "owner" && host === hostname();
    const origin = isLocal ? { sourceKind: "path", source: path } : { sourceKind: "upload", source: `${host}:${path}` };
    const existing = await context.db.project.findUnique({ where: { sourceKind_source: origin } });
    if (existing) return toProjectView(refuseIfHidden(context.actor, existing));
    if (!may(context.actor, "project:create")) {
      const advice = "Name one with `git config ralph-fleet.project NAME`, or ask an admin.";
      throw new UserError("forbidden", `This repository is none of your projects, and you may not add one. ${advice}`);
    }
    return toProjectView(await createProject(context, { ...origin, name, defaultBranch }));
  },
});
