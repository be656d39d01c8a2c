import { z } from "zod";
import { completePath } from "@/core/conversation/mentions";
import { UserError } from "@/core/errors";
import { runInputSchema } from "@/protocol/inputs";
import { commitSchema } from "@/protocol/worker";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { findRun } from "../run/find";
import { listPaths } from "./files";

const MAX_SUGGESTIONS = 8;
const typed = z.string().max(200);

export const completeRunPath = defineOperation({
  permission: "read",
  input: runInputSchema.extend({ typed }),
  async run({ db, hubs }, input) {
    const { projectId, head } = await findRun(db, input.run);
    return completePath(input.typed, await listPaths(await hubs.open(projectId), head), MAX_SUGGESTIONS);
  },
});

/** For the first message of a chat, which has no run yet. */
export const completeProjectPath = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string(), commit: commitSchema, typed }),
  async run({ db, hubs }, { projectId, commit, ...input }) {
    const hub = await hubs.open((await findProject(db, projectId)).id);
    if (!(await hub.findCommit(commit))) throw new UserError("not_found", `This project has no commit ${commit}.`);
    return completePath(input.typed, await listPaths(hub, commit), MAX_SUGGESTIONS);
  },
});
