import { isProjectSecret } from "@/core/project/secrets";
import type { Settings } from "@/core/settings";
import { listSome } from "@/core/text";
import type { Transaction } from "../database/client";

/** The names of a project's secret variables and files. */
export async function listSecretNames(db: Transaction, projectId: string): Promise<string[]> {
  const [variables, files] = await Promise.all([
    db.variable.findMany({ where: { projectId }, select: { name: true, isSecret: true } }),
    db.secretFile.findMany({ where: { projectId }, select: { path: true } }),
  ]);
  return [...variables.filter(isProjectSecret).map(({ name }) => name), ...files.map(({ path }) => path)];
}

export const SHARING_ADVICE = 'A maintainer can set "Who may use secrets" to members.';

export async function noticesOfWithheld(db: Transaction, projectId: string, settings: Settings): Promise<string[]> {
  const names = settings.secretsFor === "nobody" ? await listSecretNames(db, projectId) : [];
  return names.length > 0 ? [`It goes without the project's secrets: ${listSome(names)}. ${SHARING_ADVICE}`] : [];
}
