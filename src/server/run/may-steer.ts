import { UserError } from "@/core/errors";
import type { Settings } from "@/core/settings";
import { may } from "../auth/actor";
import type { Context } from "../operation";
import { findProject } from "../project/find";
import { loadMaintainedSettings } from "./effective-settings";

/** Whoever tells an agent without a sandbox what to do has the worker's machine. An admin may grant a project that. */
export async function maySteer(context: Context, projectId: string, { sandbox }: Settings): Promise<boolean> {
  if (sandbox || may(context.actor, "sandbox:disable")) return true;
  return !(await loadMaintainedSettings(context, await findProject(context.db, projectId))).sandbox;
}

export async function authorizeSteering(context: Context, projectId: string, settings: Settings): Promise<void> {
  if (await maySteer(context, projectId, settings)) return;
  throw new UserError("forbidden", "This run has no sandbox, so only an admin can do more than pause or stop it.");
}
