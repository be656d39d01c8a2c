import { UserError } from "@/core/errors";
import type { Context } from "../operation";

/** The local command line acts for the first account, as it does with credentials. */
export async function accountOf({ actor, db }: Context): Promise<string> {
  if (actor.kind === "user") return actor.id;
  const first = await db.user.findFirst({ orderBy: { createdAt: "asc" }, select: { id: true } });
  if (!first) throw new UserError("conflict", "Notifications belong to an account. Open the dashboard to make one.");
  return first.id;
}
