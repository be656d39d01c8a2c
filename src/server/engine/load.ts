import type { RunState } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { parsePrd } from "@/core/prd/parse";
import { mergeFiles, type SecretFile } from "@/core/project/files";
import { isProjectSecret } from "@/core/project/secrets";
import type { Variable } from "@/protocol/job";
import type { Run, RunPrd } from "../database/generated/client";
import { openFiles } from "../secret-file/load";
import type { Platform, Vault } from "../services";
import { toRunState } from "./rows";

/** A run with all that its events need, as of `row.version`. */
export interface LoadedRun {
  row: Run & { project: { name: string; sourceKind: string } };
  state: RunState;
  prds: (RunPrd & { description: string })[];
  projectVariables: Variable[];
  projectFiles: SecretFile[];
  runFiles: SecretFile[];
}

export function openVariables(vault: Vault, sealed: string): Variable[] {
  return JSON.parse(vault.open(sealed));
}

export function openRunFiles(vault: Vault, sealed: string | null): SecretFile[] {
  return sealed === null ? [] : JSON.parse(vault.open(sealed));
}

export function openProjectVariables(vault: Vault, rows: { name: string; sealed: string; isSecret: boolean }[]) {
  return rows.map(({ name, sealed, isSecret }): Variable => ({ name, isSecret, value: vault.open(sealed) }));
}

/** Later lists win. */
export function mergeVariables(...lists: Variable[][]): Variable[] {
  return [...new Map(lists.flat().map((variable) => [variable.name, variable])).values()];
}

/** The variables and files that a run's jobs get. */
export function provisionsOf({ projectVariables, projectFiles, runFiles, row, state }: LoadedRun, vault: Vault) {
  const goesWithout = state.settings.secretsFor === "nobody";
  const given = projectVariables.filter((variable) => !(goesWithout && isProjectSecret(variable)));
  return {
    variables: mergeVariables(given, openVariables(vault, row.sealedVariables)),
    files: mergeFiles(goesWithout ? [] : projectFiles, runFiles),
    lacksSecrets: goesWithout && (projectFiles.length > 0 || given.length < projectVariables.length),
  };
}

function describePrd(row: RunPrd) {
  return { ...row, description: parsePrd(row).description };
}

export async function loadRun({ db, vault }: Platform, id: string): Promise<LoadedRun> {
  const found = await db.run.findUnique({
    where: { id },
    include: {
      project: { select: { name: true, sourceKind: true, variables: true, secretFiles: true } },
      prds: { orderBy: { path: "asc" } },
      stories: { orderBy: { position: "asc" } },
    },
  });
  if (!found) throw new UserError("not_found", `There is no run "${id}".`);
  const { project, prds, stories, ...row } = found;
  return {
    row: { ...row, project: { name: project.name, sourceKind: project.sourceKind } },
    state: toRunState(row, stories),
    prds: prds.map(describePrd),
    projectFiles: openFiles(vault, project.secretFiles),
    runFiles: openRunFiles(vault, row.sealedFiles),
    projectVariables: openProjectVariables(vault, project.variables),
  };
}
