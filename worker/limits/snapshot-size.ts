import { statSync, writeFileSync } from "node:fs";
import { listSome } from "@/core/text";
import { packSnapshot } from "../workspace/scripts";
import type { Snapshot } from "../workspace/snapshot";
import type { Workspace } from "../workspace/workspace";
import { MEGABYTE, overLimit } from "./job-limits";

/**
 * A snapshot over the limit is made again without the changes to its largest files, so that the rest of the work is
 * kept. `limit` then says so.
 */
export async function fitSnapshot(
  workspace: Workspace,
  snapshot: Snapshot,
  maxMb = Number.POSITIVE_INFINITY,
): Promise<Snapshot & { limit: string | null }> {
  if (statSync(snapshot.pack).size <= maxMb * MEGABYTE) return { ...snapshot, limit: null };
  const { commit } = snapshot;
  const { shell } = workspace;
  // Latin-1 carries file names through unchanged, whatever their encoding.
  const list = async (script: string) => (await shell.run(script)).toString("latin1").split("\0").slice(0, -1);
  const entries = async (revision: string) =>
    (await list(`git ls-tree -r -l -z ${revision}`)).map((line) => {
      const [, mode, id, size, path = ""] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
      return { path, version: `${mode} ${id}`, bytes: Number(size) || 0 };
    });
  const before = new Map((await entries(`${commit}^`)).map(({ path, version }) => [path, version]));
  const changed = (await entries(commit)).filter(({ path, version }) => before.get(path) !== version);
  let room = maxMb * MEGABYTE;
  const dropped = changed
    .sort((a, b) => a.bytes - b.bytes)
    .filter(({ bytes }) => {
      room -= bytes;
      return room < 0;
    })
    .map(({ path }) => path)
    .reverse();
  const gone = `0 ${"0".repeat(40)}`;
  const undo = dropped.map((path) => `${before.get(path) ?? gone}\t${path}\0`).join("");
  writeFileSync(workspace.path("oversized"), undo, "latin1");
  const fitted = await shell.text(`export GIT_INDEX_FILE="$WORK/fitted-index"; rm -f "$GIT_INDEX_FILE.lock"
git read-tree ${commit}; git update-index -z --index-info <"$WORK/oversized"
${packSnapshot(`${commit}^`)}`);
  const names = listSome(dropped.map((path) => Buffer.from(path, "latin1").toString().slice(0, 200)));
  const limit = overLimit(`Its changes were larger than ${maxMb} MB`, "maxSnapshotMb");
  return { ...snapshot, commit: fitted, limit: dropped.length > 0 ? `${limit} Not kept: ${names}.` : null };
}
