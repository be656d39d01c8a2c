import { UserError } from "@/core/errors";
import { bindWorkflow, requireStep, resolvePath } from "@/core/workflow/bind";
import { parseWorkflow } from "@/core/workflow/parse";
import { chooseRequest, standingStory } from "@/core/workflow/standing-story";
import type { StartRunInput } from "@/protocol/inputs";
import type { Project } from "../database/generated/client";
import { readUtf8 } from "../hub/encoded-text";
import type { Hub } from "../hub/hub";
import type { Services } from "../services";
import { STORY_LOOP } from "./built-in";
import { findWorkflow } from "./find";
import { listPromptModes } from "./prompt-files";

/** The workflow that a new run will keep, and its standing story unless it works through a PRD. */
export async function chooseWorkflow(
  services: Services,
  project: Project,
  hub: Hub,
  tree: string,
  input: StartRunInput,
) {
  const { name = STORY_LOOP, text, request, options = {}, switches = [], step } = input.workflow ?? {};
  const found =
    text === undefined
      ? (await findWorkflow(services, project.id, name, () => listPromptModes(project, hub, tree))).workflow
      : parseWorkflow(text, name, { kind: "file", version: null });
  const workflow = bindWorkflow(found, { options, switches });
  const refuse = (why: string) => new UserError("bad_input", `The workflow ${workflow.id} ${why}.`);
  if (workflow.routes) {
    if (input.prds.length === 0) throw refuse("works through a PRD. Name at least one");
    if (request !== undefined || step !== undefined) throw refuse("works through a PRD, and takes no request or step");
    return { workflow, story: null, firstStep: workflow.entrypoint };
  }
  const selection = [...(input.select?.stories ?? []), ...(input.select?.labels ?? [])];
  if (input.prds.length + selection.length > 0) throw refuse("takes no PRD, and has no stories to select");
  const file =
    request === undefined && workflow.request?.kind === "file"
      ? resolvePath(workflow.request.path, workflow.values)
      : null;
  const given = request ?? (file ? await readUtf8(hub, tree, file) : null) ?? undefined;
  const story = standingStory(workflow, chooseRequest(workflow, given));
  return { workflow, story, firstStep: requireStep(workflow, step ?? workflow.entrypoint) };
}
