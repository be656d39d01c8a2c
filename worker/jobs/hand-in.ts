import { createReadStream, readFileSync, rmSync, statSync } from "node:fs";
import { messageOf } from "@/core/errors";
import { Fault } from "../fault";
import { fitSnapshot } from "../limits/snapshot-size";
import type { ServerLink } from "../link/server-link";
import { uploadLfsObjects } from "../workspace/lfs";
import { WORK_RECORD } from "../workspace/project";
import { type Moment, takeSnapshot, type WorkRecord } from "../workspace/snapshot";
import { type SubmoduleRecord, withSubmoduleEdits } from "../workspace/submodule-edits";
import type { Workspace } from "../workspace/workspace";

/** Up to this size a pack goes out in one write. */
const SMALL_PACK_BYTES = 256 * 1024;

export type IterationRecord = WorkRecord & SubmoduleRecord;

/** Takes a snapshot and brings it to the hub. Resolves to what git could not add, and what was too large. */
export async function uploadSnapshot(server: ServerLink, workspace: Workspace, work: IterationRecord, moment: Moment) {
  const own = await takeSnapshot(workspace, work, moment);
  const whole = work.submodules.length > 0 ? await withSubmoduleEdits(workspace, own, work) : own;
  const { commit, pack, warnings, limit } = await fitSnapshot(workspace, whole, work.maxSnapshotMb);
  await uploadLfsObjects(server, work.lease, workspace.gitFolder);
  const isSmall = statSync(pack).size <= SMALL_PACK_BYTES;
  await server.uploadSnapshot(work.lease, commit, () => (isSmall ? readFileSync(pack) : createReadStream(pack)));
  return { warnings, limit };
}

/** The last snapshot. Only once the hub has it does the workspace lose its record, and may be reset. */
export async function handIn(server: ServerLink, workspace: Workspace, work: IterationRecord) {
  try {
    const leftOut = await uploadSnapshot(server, workspace, work, "ended");
    rmSync(workspace.path(WORK_RECORD));
    return leftOut;
  } catch (error) {
    throw new Fault(
      "workspace",
      `The iteration's work did not reach the hub: ${messageOf(error)}\n` +
        `It stays in ${workspace.tree} on the worker, which tries again when it next starts.`,
    );
  }
}
