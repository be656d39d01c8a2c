import { UserError } from "../errors";
import type { Prd, PrdStory } from "../prd/types";
import { keepStart, oneLine } from "../text";

/** The answer, with an entry for each story, has to fit one message. */
const MAX_OPEN_STORIES = 150;
const MAX_DONE_LISTED = 100;
const MAX_NEIGHBOURS = 100;

function describeStory(story: PrdStory, bytes: number): string {
  const lines = [
    `## ${story.id}: ${story.title}`,
    story.dependsOn.length > 0 && `Depends on so far: ${story.dependsOn.join(", ")}`,
    story.description,
    ...story.acceptanceCriteria.map((criterion) => `- ${criterion}`),
    story.notes && `Notes: ${story.notes}`,
  ];
  return keepStart(lines.filter(Boolean).join("\n"), bytes);
}

const listTitles = (stories: PrdStory[]) =>
  stories.map(({ id, title }) => keepStart(oneLine(`- ${id}: ${title}`), 200)).join("\n") || "None.";

const describePrd = ({ name, description }: Prd) => `# The PRD: ${name}\n\n${keepStart(description, 4_000)}`.trim();

/** What an agent is told of a PRD in which it is to find the dependencies. */
export function briefParallel(prd: Prd): string {
  const open = prd.stories.filter(({ passes }) => !passes);
  if (open.length < 2) throw new UserError("bad_input", "It takes two open stories to run anything in parallel.");
  if (open.length > MAX_OPEN_STORIES) {
    throw new UserError("bad_input", `This PRD has ${open.length} open stories, and the limit is ${MAX_OPEN_STORIES}.`);
  }
  const share = Math.min(6_000, Math.floor(150_000 / open.length));
  const done = listTitles(prd.stories.filter(({ passes }) => passes).slice(-MAX_DONE_LISTED));
  return [
    describePrd(prd),
    `# Done already\n\n${done}`,
    "# The open stories, in their order",
    ...open.map((story) => describeStory(story, share)),
  ].join("\n\n");
}

export function briefSplit(prd: Prd, id: string): string {
  const index = prd.stories.findIndex((story) => story.id === id);
  const story = prd.stories[index];
  if (!story) throw new UserError("not_found", `This PRD has no story "${id}".`);
  if (story.passes) throw new UserError("conflict", `${id} is done. Reset it first, to have it built again in parts.`);
  const near = prd.stories.slice(Math.max(0, index - MAX_NEIGHBOURS / 2), index + MAX_NEIGHBOURS / 2);
  return [
    describePrd(prd),
    `# Its other stories\n\n${listTitles(near.filter((other) => other !== story))}`,
    "# The story to split",
    describeStory(story, 40_000),
  ].join("\n\n");
}

/** For a person to send when a draft cannot be read. */
export const askForRepair = (problem: string) => `The draft cannot be accepted. ${problem} Please mend it.`;
