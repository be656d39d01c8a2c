import type { Dispatcher } from "undici";
import { UserError } from "@/core/errors";
import type { ForgeAddress, ForgeKind } from "@/core/forge/address";
import type { Database } from "../database/client";
import { type AddressGuard, addressGuard } from "../hub/address-guard";
import { vettedDispatcher } from "../outbox/guard";
import type { Platform } from "../services";

/** A project's forge, with its secrets opened. It never leaves the server. */
export interface ForgeConnection extends ForgeAddress {
  projectId: string;
  token: string;
  webhookSecret: string;
  /** An admin made it, so its address may be a private one. */
  mayBePrivate: boolean;
  /** Throws for an address that it may not call. A dispatcher is for one call, and reaches only what was vetted. */
  vet(url: string): Promise<Dispatcher | undefined>;
  /** The same for git. */
  guard: AddressGuard;
}

export function guardOf(db: Database, mayBePrivate: boolean): Pick<ForgeConnection, "mayBePrivate" | "vet" | "guard"> {
  return {
    mayBePrivate,
    vet: async (url) => (mayBePrivate ? undefined : vettedDispatcher(db, url)),
    guard: addressGuard(db, mayBePrivate),
  };
}

type Store = Pick<Platform, "db" | "vault">;

export async function findConnection({ db, vault }: Store, projectId: string): Promise<ForgeConnection | null> {
  const row = await db.forge.findUnique({ where: { projectId } });
  if (!row) return null;
  const { url, repository, mayBePrivate } = row;
  const secrets = { token: vault.open(row.sealedToken), webhookSecret: vault.open(row.sealedWebhookSecret) };
  return { projectId, kind: row.kind as ForgeKind, url, repository, ...guardOf(db, mayBePrivate), ...secrets };
}

export async function requireConnection(store: Store, projectId: string): Promise<ForgeConnection> {
  const connection = await findConnection(store, projectId);
  if (connection) return connection;
  const where = 'A maintainer can connect one in its settings, or with "ralph-fleet forge connect".';
  throw new UserError("bad_input", `This project is connected to no forge. ${where}`);
}

/** For GitHub and Gitea, whose repositories have two parts. */
export function ownerAndRepo({ repository }: ForgeAddress): { owner: string; repo: string } {
  const [owner = "", repo = ""] = repository.split("/");
  return { owner, repo };
}
