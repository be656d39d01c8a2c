import { z } from "zod";
import { UserError } from "@/core/errors";
import { commitSchema } from "@/protocol/worker";
import { missingLfsObjects, presentLfsObjects } from "../hub/lfs";
import { findSubmodules } from "../hub/submodules";
import { type Context, defineOperation } from "../operation";
import { findProject } from "./find";

const input = z.object({ projectId: z.string(), commit: commitSchema });

async function openAt({ db, hubs }: Context, projectId: string, commit: string) {
  const hub = await hubs.open((await findProject(db, projectId)).id);
  if (!(await hub.findCommit(commit))) throw new UserError("not_found", `There is no commit ${commit}.`);
  return hub;
}

/** What the sender of a commit should send after it. */
export const findMissingContent = defineOperation({
  permission: "run:start",
  input,
  async run(context, { projectId, commit }) {
    const hub = await openAt(context, projectId, commit);
    const submodules = (await findSubmodules(hub, commit)).filter(({ isPresent }) => !isPresent);
    return {
      submodules: submodules.map(({ path, commit }) => ({ path, commit })),
      lfsObjects: await missingLfsObjects(hub, commit),
    };
  },
});

/** The LFS objects that the commits after `since` bring along. */
export const listNewLfsObjects = defineOperation({
  permission: "read",
  input: input.extend({ since: commitSchema }),
  async run(context, { projectId, commit, since }) {
    const hub = await openAt(context, projectId, commit);
    const commits = (await hub.git(["rev-list", commit, `^${since}`])).split("\n").filter(Boolean);
    const old = new Set(await presentLfsObjects(hub, [since]));
    return (await presentLfsObjects(hub, commits)).filter((oid) => !old.has(oid));
  },
});
