import { isoDay } from "@/core/time";
import type { Api } from "../../connection/api";

export type Learning = Awaited<ReturnType<Api["learning"]["list"]["query"]>>["learnings"][number];

/** All of them, oldest first. */
export async function readLearnings(api: Api, projectId: string | undefined): Promise<Learning[]> {
  const all: Learning[] = [];
  let cursor: string | null | undefined;
  while (projectId && cursor !== null) {
    const page = await api.learning.list.query({ projectId, cursor });
    all.push(...page.learnings);
    cursor = page.nextCursor;
  }
  return all.reverse();
}

export function originOf({ createdAt, storyKey }: Learning): string {
  return [isoDay(createdAt), storyKey].filter(Boolean).join(" ");
}
