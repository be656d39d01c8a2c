import type { CredentialKind } from "@/core/agents/credentials";
import type { PromptVia } from "@/core/agents/definition";
import { loginKey } from "@/core/profiles/payer";
import type { Credential, Profile } from "@/core/profiles/profile";
import { sha256 } from "@/node/hash";
import type { Actor } from "../auth/actor";
import type { Transaction } from "../database/client";
import type { Prisma } from "../database/generated/client";
import { KeyedLock } from "../keyed-lock";
import type { Platform } from "../services";

export function fingerprintOf(secret: string): string {
  return sha256(secret.trim()).slice(0, 24);
}

const OWNER = {
  name: true,
  isAdmin: true,
  memberships: { where: { role: "maintainer" }, select: { projectId: true } },
} satisfies Prisma.UserSelect;

export interface StoredCredential extends Credential {
  /** Null for a worker's login, and for a secret that cannot be decrypted. */
  value: string | null;
  refusedAt: number | null;
}

/** Every profile and credential, kept in memory because each iteration is routed by them. */
export class Catalog {
  profiles: readonly Profile[] = [];
  credentials: readonly StoredCredential[] = [];
  /** The first admin, who is the same person as whoever uses the data folder's token. */
  serverOwnerId: string | null = null;
  readonly #lock = new KeyedLock();

  constructor(private readonly platform: Platform) {
    // Someone who has been deactivated no longer shares anything, and roles say whose profiles are trusted.
    platform.bus.on("changed", (topic) => {
      if (topic === "people" || (topic === "projects" && this.profiles.length + this.credentials.length > 0))
        this.load().catch((err) => platform.logger.warn({ err }, "Credentials could not be read"));
    });
  }

  /** How the catalog names a person: null for the server's owner. */
  personId(userId: string | null): string | null {
    return userId === this.serverOwnerId ? null : userId;
  }

  /** The first account may have been made since the last load. */
  async personOf(actor: Actor): Promise<string | null> {
    if (actor.kind !== "user") return null;
    if (this.serverOwnerId === null) await this.load();
    return this.personId(actor.id);
  }

  /** One change at a time, so that what it checks against the catalog still holds when it is stored. */
  async change<Result>(write: (tx: Transaction) => Promise<Result>): Promise<Result> {
    const result = await this.#lock.run("change", async () => {
      const written = await this.platform.db.$transaction(write);
      await this.load();
      return written;
    });
    this.platform.bus.emit("changed", "agents");
    return result;
  }

  load(): Promise<void> {
    return this.#lock.run("load", () => this.#read());
  }

  async #read(): Promise<void> {
    const { db } = this.platform;
    const query = {
      where: { OR: [{ ownerId: null }, { owner: { deactivatedAt: null } }] },
      include: { owner: { select: OWNER } },
      orderBy: { createdAt: "asc" as const },
    };
    const [first, profiles, credentials] = await Promise.all([
      db.user.findFirst({ orderBy: { createdAt: "asc" }, select: { id: true, name: true } }),
      db.profile.findMany(query),
      db.credential.findMany(query),
    ]);
    this.serverOwnerId = first?.id ?? null;
    const ownership = (ownerId: string | null, owner: Prisma.UserGetPayload<{ select: typeof OWNER }> | null) => ({
      maintained: !owner || owner.isAdmin ? null : owner.memberships.map(({ projectId }) => projectId),
      ownerId: this.personId(ownerId),
      ownerName: (owner ?? first)?.name ?? "the owner",
    });
    this.profiles = profiles.map(({ owner, createdAt, ...row }) => ({
      ...row,
      ...ownership(row.ownerId, owner),
      promptVia: row.promptVia as PromptVia | null,
    }));
    this.credentials = credentials.map(({ owner, createdAt, sealed, ...row }) => {
      const value = sealed === null ? null : this.#open(sealed);
      return {
        ...row,
        ...ownership(row.ownerId, owner),
        kind: row.kind as CredentialKind,
        value,
        key: sealed === null ? loginKey(row.agent, row.workerId) : fingerprintOf(value ?? sealed),
        refusedAt: row.refusedAt?.getTime() ?? null,
      };
    });
  }

  /** A lost key must not keep the server from starting. A job that needs the secret says so. */
  #open(sealed: string): string | null {
    try {
      return this.platform.vault.open(sealed);
    } catch {
      return null;
    }
  }
}
