import { isPlaceholder, secretsOf } from "@/core/project/secrets";
import { openProjectVariables, openRunFiles, openVariables } from "../engine/load";
import { openFiles } from "../secret-file/load";
import type { Platform } from "../services";

/** What a diff must not show. Work that was refused for holding a secret is still there to be looked at. */
export async function readSecretValues({ db, vault }: Platform, runId: string): Promise<string[]> {
  const { project, ...run } = await db.run.findUniqueOrThrow({
    where: { id: runId },
    select: { sealedVariables: true, sealedFiles: true, project: { select: { variables: true, secretFiles: true } } },
  });
  const variables = [...openProjectVariables(vault, project.variables), ...openVariables(vault, run.sealedVariables)];
  const files = [...openFiles(vault, project.secretFiles), ...openRunFiles(vault, run.sealedFiles)];
  return secretsOf(variables, files).flatMap(({ value }) => (isPlaceholder(value) ? [] : value));
}
