import { z } from "zod";
import { UserError } from "@/core/errors";
import { TOPICS, type Topic } from "@/core/notify/news";
import { visibleProjects } from "../auth/actor";
import { readersOf } from "../auth/user-actor";
import type { Context } from "../operation";

/** What a channel or a device is told of. */
export const interestsSchema = z.object({
  /** Empty: every project of theirs. */
  projectIds: z.array(z.string()).max(500).default([]),
  topics: z
    .array(z.enum(TOPICS))
    .min(1, "Choose something to be told of")
    .max(TOPICS.length)
    .default([...TOPICS]),
});

/** Those that were chosen before may stay, although they have since been deleted or closed to the person. */
export async function requireProjects({ db, actor }: Context, chosen: string[], before: string[] = []): Promise<void> {
  const ids = chosen.filter((id) => !before.includes(id));
  const found = await db.project.count({ where: { AND: [{ id: { in: ids } }, visibleProjects(actor)] } });
  if (found < new Set(ids).size) throw new UserError("not_found", "There is no such project.");
}

/** A Prisma `where` for the channels or devices that want this news and may have it. */
export function interestedIn(projectId: string, topic: Topic) {
  return {
    user: readersOf(projectId),
    topics: { has: topic },
    OR: [{ projectIds: { isEmpty: true } }, { projectIds: { has: projectId } }],
  };
}
