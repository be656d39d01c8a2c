import type { TrackerQuery } from "@/core/tracker/query";
import type { Project } from "../database/generated/client";
import { requireConnection } from "../forge/connection";
import type { Services } from "../services";
import { beadsTracker } from "./beads/tracker";
import { issueTracker } from "./issues/tracker";
import type { ReadBase } from "./prd-file";
import type { Tracker } from "./tracker";

/** `place` is where it is now, as a link keeps it. */
export async function openTracker(
  services: Services,
  project: Project,
  query: TrackerQuery,
  readBase: ReadBase,
): Promise<Tracker & { place: string }> {
  if (query.kind === "beads") return beadsTracker(project, query, readBase);
  return issueTracker(await requireConnection(services, project.id), query, services.config.publicUrl);
}
