import { UserError } from "@/core/errors";
import { mayUse, type Owned } from "@/core/profiles/profile";
import { may } from "../auth/actor";
import type { Context } from "../operation";

const MAX_OWNED = 100;

/** What the actor may know of: their own, what is shared, and for an admin the rest too. Never with a secret. */
export function visibleTo<Item extends Owned>({ actor }: Context, items: readonly Item[], personId: string | null) {
  return items.filter((item) => mayUse(item, personId) || may(actor, "server:configure"));
}

/** An admin may delete another's, but never change it: its runs would then do what its owner did not ask for. */
export async function findOwned<Item extends Owned>(
  context: Context,
  items: readonly Item[],
  id: string,
  act: "change" | "delete",
): Promise<Item> {
  const personId = await context.accounting.catalog.personOf(context.actor);
  const item = visibleTo(context, items, personId).find((each) => each.id === id);
  if (!item) throw new UserError("not_found", "That does not exist, or has been deleted.");
  if (item.ownerId === personId || (act === "delete" && may(context.actor, "server:configure"))) return item;
  throw new UserError("forbidden", `"${item.name}" belongs to ${item.ownerName}, who alone may ${act} it.`);
}

/** A name is its owner's once, and once among all that are shared. */
export function requireRoom(
  items: readonly Owned[],
  wanted: Pick<Owned, "name" | "ownerId" | "isShared">,
  id?: string,
) {
  const others = items.filter((item) => item.id !== id);
  const own = others.filter(({ ownerId }) => ownerId === wanted.ownerId);
  if (own.length >= MAX_OWNED)
    throw new UserError("bad_input", `A person can have ${MAX_OWNED} of these. Delete one first.`);
  const rivals = wanted.isShared ? [...own, ...others.filter(({ isShared }) => isShared)] : own;
  const taken = rivals.find(({ name }) => name === wanted.name);
  if (taken) throw new UserError("conflict", `${taken.ownerName} has one named "${wanted.name}". Choose another name.`);
}
