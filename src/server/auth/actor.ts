import { UserError } from "@/core/errors";

export type Actor =
  | { kind: "user"; id: string; name: string; isAdmin: boolean }
  /** Whoever can read the token file in the data folder. */
  | { kind: "owner"; id: null; name: string }
  | { kind: "worker"; id: string; name: string }
  | { kind: "system"; id: null; name: string };

export const SYSTEM: Actor = { kind: "system", id: null, name: "Ralph Fleet" };

const PERSON_PERMISSIONS = ["read", "account:manage", "run:start", "run:control", "learning:edit"] as const;
const ADMIN_PERMISSIONS = [
  "run:approve",
  "project:create",
  "project:add-path",
  "project:configure",
  "sandbox:disable",
  "server:configure",
] as const;
export type Permission = (typeof PERSON_PERMISSIONS)[number] | (typeof ADMIN_PERMISSIONS)[number];

export function may(actor: Actor, permission: Permission): boolean {
  if (actor.kind === "worker") return false;
  return actor.kind !== "user" || actor.isAdmin || PERSON_PERMISSIONS.some((granted) => granted === permission);
}

export function authorize(actor: Actor, permission: Permission): void {
  if (!may(actor, permission)) throw new UserError("forbidden", `This needs the "${permission}" permission.`);
}
