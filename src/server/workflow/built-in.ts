import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseWorkflow } from "@/core/workflow/parse";
import { fileOfMode } from "@/core/workflow/prompt-modes";
import type { Workflow } from "@/core/workflow/schema";

export interface WorkflowSource {
  text: string;
  workflow: Workflow;
}

export const STORY_LOOP = "prd";

const loaded = new Map<string, Promise<WorkflowSource>>();

async function read(packageRoot: string, id: string): Promise<WorkflowSource> {
  const text = await readFile(join(packageRoot, "workflows", `${id}.yaml`), "utf8");
  return { text, workflow: parseWorkflow(text, `${id}.yaml`, { kind: "built_in", version: null }) };
}

/** Each is the file workflows/ID.yaml. */
export function loadBuiltIn(packageRoot: string, id: string): Promise<WorkflowSource> {
  const source = loaded.get(id) ?? read(packageRoot, id);
  loaded.set(id, source);
  return source;
}

export async function listBuiltInIds(packageRoot: string): Promise<string[]> {
  return (await readdir(join(packageRoot, "workflows"))).flatMap((name) => /^(.+)\.yaml$/.exec(name)?.[1] ?? []);
}

export async function loadStoryLoop(packageRoot: string): Promise<Workflow> {
  return (await loadBuiltIn(packageRoot, STORY_LOOP)).workflow;
}

export async function loadPromptMode(packageRoot: string, mode: string): Promise<WorkflowSource> {
  const template = await readFile(join(packageRoot, "workflows", "templates", "prompt-mode.yaml"), "utf8");
  const text = template.replaceAll("__MODE__", mode);
  return { text, workflow: parseWorkflow(text, fileOfMode(mode), { kind: "prompt_mode", version: null }) };
}
