import { isPlaceholder, secretsOf } from "@/core/project/secrets";
import { may } from "../auth/actor";
import { openProjectVariables, openRunFiles, openVariables } from "../engine/load";
import type { Context } from "../operation";
import { openFiles } from "../secret-file/load";

/**
 * What a diff must not show. Work that was refused for holding a secret is still there to be looked at, and through any
 * run of its project, as they share one hub. A maintainer, who approves diffs, has nothing hidden by another run's choice.
 */
export async function readSecretValues(
  { db, vault, actor }: Context,
  runId: string,
  projectId: string,
): Promise<string[]> {
  const where = may(actor, "project:configure", projectId) ? { id: runId } : {};
  const { runs, ...project } = await db.project.findUniqueOrThrow({
    where: { id: projectId },
    select: {
      variables: true,
      secretFiles: true,
      runs: { where, select: { sealedVariables: true, sealedFiles: true } },
    },
  });
  const secrets = [
    ...secretsOf(openProjectVariables(vault, project.variables), openFiles(vault, project.secretFiles)),
    ...runs.flatMap((run) =>
      secretsOf(openVariables(vault, run.sealedVariables), openRunFiles(vault, run.sealedFiles)),
    ),
  ];
  return [...new Set(secrets.map(({ value }) => value))].filter((value) => !isPlaceholder(value));
}
