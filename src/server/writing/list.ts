import { z } from "zod";
import { defineOperation } from "../operation";
import { CHAT_STORY } from "./find-chat";

const MAX_CHATS = 50;

/** A project's chats that have been neither accepted nor discarded, newest first. */
export const listChats = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run({ db }, { projectId }) {
    const rows = await db.story.findMany({
      where: { key: CHAT_STORY, run: { projectId, isHidden: true, status: { not: "completed" } } },
      select: { title: true, run: { select: { id: true, startedByName: true, createdAt: true } } },
      orderBy: { run: { createdAt: "desc" } },
      take: MAX_CHATS,
    });
    return rows.map(({ run, title }) => ({
      run: run.id,
      title,
      startedBy: run.startedByName,
      createdAt: run.createdAt.getTime(),
    }));
  },
});
