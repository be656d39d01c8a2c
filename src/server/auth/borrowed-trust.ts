import { UserError } from "@/core/errors";
import { type Actor, may } from "./actor";

/** A shared credential serves runs that have no other, so its address would get the code of every project. */
export function authorizeSharing(actor: Actor, { isShared, baseUrl }: { isShared: boolean; baseUrl: string | null }) {
  if (!isShared || baseUrl === null || may(actor, "server:configure")) return;
  throw new UserError("forbidden", "Only an admin can share a credential that has an address of its own.");
}
