import { UserError } from "@/core/errors";
import type { Hub } from "../hub/hub";
import type { Context } from "../operation";
import { findRun } from "../run/find";

/** The hub of a run's project, once it is known to hold each of `objects` as that type. */
export async function openHubWith(
  { db, hubs }: Context,
  run: string,
  type: "commit" | "blob",
  objects: (string | null)[],
): Promise<Hub> {
  const { projectId } = await findRun(db, run);
  const hub = await hubs.open(projectId);
  const ids = objects.filter((id) => id !== null);
  try {
    await hub.git(["rev-parse", ...ids.map((id) => `${id}^{${type}}`)]);
  } catch (cause) {
    throw new UserError("not_found", `The project has no ${type} ${ids.join(" or ")}.`, { cause });
  }
  return hub;
}
