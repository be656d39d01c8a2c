import { initialState } from "../engine/initial";
import { plannedOrder } from "../engine/order";
import { noSuchStory } from "../prd/edit/plan";
import { storyFinder } from "../prd/graph";
import { parsePrd } from "../prd/parse";
import type { PrdFile } from "../prd/types";
import { combinePrds } from "../selection";
import { DEFAULT_SETTINGS, type Settings } from "../settings";
import type { Workflow } from "../workflow/schema";
import type { PromptInput } from "./render";

/** For a project that has no PRD yet. */
const EXAMPLE_PRD: PrdFile = {
  path: "prd.md",
  text: `# Password reset

## US-001: Send the reset email

Someone who has forgotten their password asks for a link.

- [ ] The link expires after an hour
- [ ] An unknown address gets the same answer as a known one
`,
};

/** What a new run of the PRD would make a story's first prompt from. Without an id, the story that would start first. */
export function firstPromptInput(
  workflow: Workflow,
  file = EXAMPLE_PRD,
  settings: Settings = DEFAULT_SETTINGS,
  storyId?: string,
): PromptInput {
  const prd = parsePrd(file);
  const run = initialState({
    id: "preview",
    head: "",
    settings,
    workflow,
    once: false,
    stories: combinePrds([{ ...file, prd }]),
  });
  const order = plannedOrder(run);
  const key = storyId && storyFinder(prd.stories)(storyId)?.id;
  const story = storyId
    ? order.find((own) => own.key === key)
    : (order.find(({ status }) => status !== "done") ?? order[0]);
  if (!story) throw noSuchStory(storyId ?? "", prd.stories);
  const progressPath = settings.progressPath ?? file.path.replace(/[^/]*$/, "progress.txt");
  return { run, story, prd: { ...prd, text: file.text }, progressPath, learnings: [], conflicts: [] };
}
