import { repositoryPage } from "@/core/forge/address";
import type { ForgeConnection } from "../forge/connection";
import { CONTACT_TIMEOUT_MS } from "../hub/exchange";
import type { Hub } from "../hub/hub";
import { contact, type Remote } from "../hub/remote";

/** Over HTTP with the forge's token, whatever the project's own source is: a deploy key may only read. */
export function forgeRemote(connection: ForgeConnection): Remote {
  const credential = { kind: "token", token: connection.token } as const;
  return {
    sourceKind: "url",
    source: `${repositoryPage(connection)}.git`,
    usesServerLogin: false,
    credential,
    guard: connection.guard,
  };
}

/** The commits of those of the branches that the remote has. */
export async function readTips(hub: Hub, remote: Remote, branches: string[]): Promise<Map<string, string>> {
  const args = ["ls-remote", "--", remote.source, ...branches.map((name) => `refs/heads/${name}`)];
  const listing = await contact(hub, remote, args, remote.source, CONTACT_TIMEOUT_MS);
  return new Map(
    [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, commit = "", name = ""]) => [name, commit]),
  );
}
