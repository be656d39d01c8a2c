import { UserError } from "@/core/errors";
import type { Database } from "../database/client";
import type { Project } from "../database/generated/client";

export async function findProject(db: Database, id: string): Promise<Project> {
  const project = await db.project.findUnique({ where: { id } });
  if (!project) throw new UserError("not_found", "There is no such project.");
  return project;
}

export function toProjectView(project: Project) {
  const { id, name, sourceKind, source, defaultBranch, createdAt, sealedCredential, archivedAt } = project;
  return {
    id,
    name,
    sourceKind: sourceKind as "url" | "path" | "upload",
    source,
    defaultBranch,
    hasCredential: sealedCredential !== null,
    isArchived: archivedAt !== null,
    createdAt: createdAt.getTime(),
  };
}
