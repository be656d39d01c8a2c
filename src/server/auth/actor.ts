import { allows, EVERY_GRANT, type Grants, holderOf, isInScope, NO_GRANTS, type Permission } from "@/core/access";
import { UserError } from "@/core/errors";

export type { Permission };

export interface UserActor extends Grants {
  kind: "user";
  id: string;
  name: string;
  /** The browser's sign-in, unless a token was sent. */
  sessionId?: string;
}

export type Actor = (
  | UserActor
  /** Whoever can read the token file in the data folder. */
  | { kind: "owner"; id: null; name: string }
  | { kind: "worker"; id: string; name: string }
  | { kind: "system"; id: null; name: string }
  /** Someone who is not signed in, as the audit history names them. Is allowed nothing. */
  | { kind: "stranger"; id: null; name: string }
) & {
  /** Where the request came from. */
  address?: string;
  /** The personal API token that was sent. */
  token?: { id: string; name: string };
};

export const SYSTEM: Actor = { kind: "system", id: null, name: "Ralph Fleet" };

/** A person as the audit history names them, before they are signed in. */
export function namedActor({ id, name }: { id: string; name: string }, address: string): Actor {
  return { kind: "user", id, name, address, ...NO_GRANTS };
}

/** For the row of whatever must not outlast the token that made it. */
export const tokenIdOf = (actor: Actor) => actor.token?.id ?? null;

export function grantsOf(actor: Actor): Grants {
  if (actor.kind === "user") return actor;
  return actor.kind === "owner" || actor.kind === "system" ? EVERY_GRANT : NO_GRANTS;
}

/** A project's permission without a `projectId` is for admins alone, except for `read`. */
export function may(actor: Actor, permission: Permission, projectId?: string): boolean {
  return actor.kind !== "worker" && actor.kind !== "stranger" && allows(grantsOf(actor), permission, projectId);
}

export function authorize(actor: Actor, permission: Permission, projectId?: string): void {
  if (may(actor, permission, projectId)) return;
  if (projectId !== undefined && !may(actor, "read", projectId)) {
    throw new UserError("not_found", "There is no such project.");
  }
  const { scope } = grantsOf(actor);
  const why =
    actor.token && !isInScope(scope, permission)
      ? `which a token with the scope "${scope}" lacks`
      : `which takes ${holderOf(permission)}`;
  throw new UserError("forbidden", `This needs the "${permission}" permission, ${why}.`);
}

/** Null stands for every project. */
export function visibleProjectIds(actor: Actor): string[] | null {
  const { isAdmin, roles } = grantsOf(actor);
  return isAdmin ? null : Object.keys(roles);
}

/** A Prisma `where` for Project. Whatever lists across projects filters with it. */
export function visibleProjects(actor: Actor): { id?: { in: string[] } } {
  const ids = visibleProjectIds(actor);
  return ids ? { id: { in: ids } } : {};
}
