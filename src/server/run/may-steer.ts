import { UserError } from "@/core/errors";
import { isProjectSecret } from "@/core/project/secrets";
import type { Settings } from "@/core/settings";
import { may } from "../auth/actor";
import { openVariables } from "../engine/load";
import type { Context } from "../operation";
import { findProject } from "../project/find";
import { listSecretNames, SHARING_ADVICE } from "../secret-file/names";
import { loadMaintainedSettings } from "./effective-settings";

interface Steered {
  id: string;
  settings: Settings;
}

async function holdsSecrets({ db, vault }: Context, projectId: string, { id, settings }: Steered): Promise<boolean> {
  const own = await db.run.findUniqueOrThrow({ where: { id }, select: { sealedVariables: true, sealedFiles: true } });
  if (own.sealedFiles !== null || openVariables(vault, own.sealedVariables).some(isProjectSecret)) return true;
  return settings.secretsFor !== "nobody" && (await listSecretNames(db, projectId)).length > 0;
}

/**
 * Whoever tells an agent what to do has all that it can read: its secrets and, without a sandbox, the worker's machine.
 * A maintainer may grant a project's members the one, and an admin the other. Null if the person may steer.
 */
export async function whyNotSteer(context: Context, projectId: string, run: Steered): Promise<string | null> {
  const { actor, db } = context;
  const maintained = async () => loadMaintainedSettings(context, await findProject(db, projectId));
  if (!run.settings.sandbox && !may(actor, "sandbox:disable") && (await maintained()).sandbox) {
    return "This run has no sandbox, so only an admin can do more than pause or stop it.";
  }
  if (may(actor, "project:configure", projectId) || !(await holdsSecrets(context, projectId, run))) return null;
  if ((await maintained()).secretsFor === "members") return null;
  return `This run holds secrets, so a member can only pause or stop it. ${SHARING_ADVICE}`;
}

export async function authorizeSteering(context: Context, projectId: string, run: Steered): Promise<void> {
  const why = await whyNotSteer(context, projectId, run);
  if (why) throw new UserError("forbidden", why);
}
