import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { UserError } from "@/core/errors";
import { pluralise } from "@/core/format";
import { listSome } from "@/core/text";
import type { Hub } from "./hub";
import { missingLfsObjects } from "./lfs";
import { contact, FETCH_OPTIONS, type Remote } from "./remote";
import { findSubmodules } from "./submodules";

/** As git does, "../x" is taken from the address of the repository that declares it. */
export function resolveSubmoduleUrl(parent: string, url: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, host = "", path = parent] = /^(\w+:\/\/[^/]*|[^/]*:)(.*)$/.exec(parent) ?? [];
  return host + posix.join(path, url);
}

/** A remote that refuses is worth a notice: the run may well do without. */
function complaintOf(error: unknown): string[] {
  if (error instanceof UserError) return [error.message];
  throw error;
}

async function fetchSubmodules(hub: Hub, remote: Remote, commit: string): Promise<string[]> {
  const urls = new Map([["", remote.source]]);
  const complaints: string[] = [];
  for (;;) {
    const next = (await findSubmodules(hub, commit)).find(({ path }) => !urls.has(path));
    if (!next) return complaints;
    const checkout = join(remote.source, next.path);
    const isCheckedOut = remote.sourceKind === "path" && existsSync(join(checkout, ".git"));
    const url = resolveSubmoduleUrl(urls.get(next.parent) ?? "", next.url);
    urls.set(next.path, url);
    if (next.isPresent) continue;
    const source = isCheckedOut ? checkout : url;
    const fetch = (refspec: string) => contact(hub, remote, ["fetch", ...FETCH_OPTIONS, "--", source, refspec], source);
    await fetch(`+${next.commit}:refs/submodules/${next.commit}`)
      // Not every server gives out a commit by its id.
      .catch(() => fetch(`+refs/heads/*:refs/submodule-branches/${next.commit}/*`))
      .catch((error) => complaints.push(...complaintOf(error)));
  }
}

async function usesLfs(hub: Hub, commit: string): Promise<boolean> {
  return (await hub.readText(await hub.treeOf(commit), ".gitattributes"))?.includes("filter=lfs") ?? false;
}

async function fetchLfs(hub: Hub, remote: Remote, commit: string): Promise<string[]> {
  if ((await missingLfsObjects(hub, commit)).length === 0) return [];
  const url = remote.sourceKind === "path" ? `file://${remote.source}` : remote.source;
  return contact(hub, remote, ["-c", `remote.origin.url=${url}`, "lfs", "fetch", "origin", commit]).then(
    () => [],
    (error) => (/not a git command/.test(String(error)) ? ["Install git-lfs on the server."] : complaintOf(error)),
  );
}

/**
 * Brings a commit's submodules and LFS objects into the hub, and answers with notices of what is still missing.
 * `remote` is null for a commit that was sent: its .gitmodules could name any repository that the server can read.
 */
export async function fetchContent(hub: Hub, remote: Remote | null, commit: string): Promise<string[]> {
  const notices: string[] = [];
  const why = remote ? await fetchSubmodules(hub, remote, commit) : ["Run: git submodule update --init --recursive"];
  const empty = (await findSubmodules(hub, commit)).flatMap(({ path, isPresent }) => (isPresent ? [] : path));
  if (empty.length > 0) notices.push(`These submodules stay empty: ${listSome(empty)}. ${why[0] ?? ""}`.trim());
  if (await usesLfs(hub, commit)) {
    const [fix = ""] = remote ? await fetchLfs(hub, remote, commit) : ["Run: git lfs fetch"];
    const { length } = await missingLfsObjects(hub, commit);
    if (length > 0) notices.push(`The content of ${pluralise(length, "LFS file")} is missing. ${fix}`.trim());
  }
  return notices;
}
