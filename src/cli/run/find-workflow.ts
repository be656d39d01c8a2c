import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { modeOfFile } from "@/core/workflow/prompt-modes";
import { connect } from "../connection/connect";
import { findRepository } from "../git/repository";
import { stderr } from "../output/terminal";
import { findProjectId } from "../project/find";
import { readTextFile } from "../read-file";

/** The server, and what it needs to know to tell which workflows apply in this folder. */
export async function findPlace() {
  const [{ api }, repository] = await Promise.all([connect(), findRepository()]);
  const projectId = repository ? await findProjectId(api, repository) : undefined;
  const modes = repository ? readdirSync(repository.root).flatMap((name) => modeOfFile(name) ?? []) : [];
  return { api, place: { projectId, modes } };
}

const isWorkflowFile = (name: string) => /\.ya?ml$|\//i.test(name) && modeOfFile(basename(name)) === null;

/** Needs no server. Keys that are ignored are named on stderr. */
export async function readWorkflowFile(path: string) {
  const { describeProblem, inspectWorkflow, parseWorkflow } = await import("@/core/workflow/parse");
  const text = readTextFile(path);
  const origin = { kind: "file", version: null } as const;
  const workflow = parseWorkflow(text, path, origin);
  for (const problem of inspectWorkflow(text, origin).problems)
    stderr.line(["yellow", "Note: "], describeProblem(path, problem));
  return { text, workflow, versions: [] };
}

export async function findWorkflow(nameOrFile: string, version?: number) {
  if (isWorkflowFile(nameOrFile)) return readWorkflowFile(nameOrFile);
  const { api, place } = await findPlace();
  const name = modeOfFile(basename(nameOrFile)) ? basename(nameOrFile) : nameOrFile;
  return api.workflow.get.query({ ...place, name, version });
}
