import { UserError } from "@/core/errors";
import type { Owned, Recipe } from "@/core/profiles/profile";
import type { Database } from "../database/client";
import { type Actor, may } from "./actor";
import { findUserActor } from "./user-actor";

// Anyone may keep profiles and credentials. These two rules keep that from reaching past their role.

/** A profile's own command or flags count in a project only while its owner could have set that project's command. */
export async function requireTrustedRecipe(db: Database, projectId: string, recipe: Recipe & Partial<Owned>) {
  const { ownerId, ownerName, name, command, flags } = recipe;
  if (!ownerId || (command === null && flags.length === 0)) return;
  const owner = await findUserActor(db, { id: ownerId });
  if (owner && may(owner, "project:configure", projectId)) return;
  const why = `it has a command or flags of its own, and ${ownerName} is not a maintainer here`;
  throw new UserError("forbidden", `The profile "${name}" cannot be used in this project: ${why}.`);
}

/** A shared credential serves runs that have no other, so its address would get the code of every project. */
export function authorizeSharing(actor: Actor, { isShared, baseUrl }: { isShared: boolean; baseUrl: string | null }) {
  if (!isShared || baseUrl === null || may(actor, "server:configure")) return;
  throw new UserError("forbidden", "Only an admin can share a credential that has an address of its own.");
}
