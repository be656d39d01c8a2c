import { once } from "node:events";
import { resolve } from "node:path";
import { bindWorkflow, resolvePath } from "@/core/workflow/bind";
import type { RequestForm, Workflow } from "@/core/workflow/schema";
import { chooseRequest, MAX_REQUEST_CHARS, namesakeOf, standingStory } from "@/core/workflow/standing-story";
import { badInput } from "../failures";
import type { RunFlags } from "../program/run-flags";
import { readTextFile } from "../read-file";
import { type ChosenWorkflow, describeRequestForms } from "./workflow-flags";

/** A script's stdin is often a pipe that nobody writes to or closes. */
const STDIN_PATIENCE_MS = 100;

async function hasStdin(): Promise<boolean> {
  const { stdin } = process;
  if (stdin.isTTY) return false;
  await once(stdin, "readable", { signal: AbortSignal.timeout(STDIN_PATIENCE_MS) }).catch(() => {});
  return /\S/.test(String(stdin.read() ?? ""));
}

async function readStdin(): Promise<string> {
  let text = "";
  for await (const piece of process.stdin.setEncoding("utf8")) {
    text += piece;
    if (text.length > MAX_REQUEST_CHARS) break;
  }
  return text;
}

async function readRuntimeRequest(workflow: Workflow, forms: RequestForm[], argument?: string, file?: string) {
  const advice = `Give the request of ${workflow.id} ${describeRequestForms(workflow)}.`;
  if (argument === undefined && file === undefined) {
    const text = forms.includes("stdin") && !process.stdin.isTTY ? await readStdin() : "";
    if (text.trim() === "") throw badInput(`There is no request. ${advice}`);
    return text;
  }
  if ((argument !== undefined && file !== undefined) || (forms.includes("stdin") && (await hasStdin()))) {
    throw badInput("Give the request in exactly one way: as an argument, with --file, or on stdin.");
  }
  if (!forms.includes(file === undefined ? "argv" : "file_flag")) throw badInput(advice);
  return file === undefined ? argument : readTextFile(file);
}

/** What `run.start` needs for a workflow without a PRD, and what its branch is named after. */
export async function prepareRequest(
  root: string,
  chosen: ChosenWorkflow,
  argument: string | undefined,
  flags: RunFlags,
) {
  const { options = {}, switches = [] } = chosen.choice;
  const workflow = bindWorkflow(chosen.workflow, { options, switches });
  const source = workflow.request;
  if (flags.prd || flags.storedPrd) throw badInput(`The workflow ${workflow.id} takes no PRD.`);
  if (source?.kind !== "runtime" && (argument ?? flags.file) !== undefined) {
    throw badInput(`The workflow ${workflow.id} takes no request${source ? ": it has its own" : ""}.`);
  }
  let request: string | undefined;
  if (source?.kind === "runtime") request = await readRuntimeRequest(workflow, source.forms, argument, flags.file);
  if (source?.kind === "file") {
    // A saved workflow may be someone else's, and must not read this person's other files.
    const path = workflow.origin.kind === "file" ? source.path : resolvePath(source.path, workflow.values);
    request = readTextFile(resolve(root, path));
  }
  const story = standingStory(workflow, chooseRequest(workflow, request));
  return {
    choice: { ...chosen.choice, request, step: flags.step },
    prd: { name: namesakeOf(workflow, story), branchName: null },
  };
}
