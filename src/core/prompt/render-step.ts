import type { StoryState } from "../engine/state";
import { shellWord } from "../shell";
import { keepStart, listSome } from "../text";
import { SANDBOX_TREE } from "../workflow/events";
import { expand } from "../workflow/placeholders";
import { isStop, STOP_OK, stepOf, type Workflow } from "../workflow/schema";

const SKILL_EMIT = `To send the loop an event, run \`$RALPH_BIN emit <event> <body>\` in a shell. Writing it in a message does nothing.
The loop acts on your last loop event once you have finished, so emitting one does not end your turn.
If the command refuses an event, it says why: correct it and run it again.`;

export interface StepFacts {
  /** Each in a line. */
  checks: string[];
  learnings: string[];
  /** Whether and how to ask a person. */
  asking: string;
  conflicts: string[];
  failure: { summary: string; evidence: string } | null;
  /** The text of the step's prompt file. */
  promptFile?: string;
}

function emitCommand(route: string, body: string): string {
  const event = isStop(route) ? `loop-stop:${route === STOP_OK ? "ok" : "error"}` : `loop-route ${shellWord(route)}`;
  return `\`$RALPH_BIN emit ${[event, ...body.split(/\s+/).filter(Boolean).map(shellWord)].join(" ")}\``;
}

const bullets = (lines: string[], ifNone: string) => lines.map((line) => `- ${line}`).join("\n") || ifNone;

/** What the step's author could not know. With nothing to tell, a prompt is exactly what they wrote. */
function situation(
  { walk, notes }: StoryState,
  { conflicts, failure }: StepFacts,
): (string | false | null | undefined)[] {
  return [
    conflicts.length > 0 &&
      `# Merge conflicts\n\nThese files are in conflict: ${listSome(conflicts, 20)}. Keep the intent of both sides, and remove every conflict marker.`,
    walk?.note && `# Why this step runs now\n\n${keepStart(walk.note, 1_000)}`,
    failure &&
      `# Earlier work has not landed\n\nIt is in your workspace; go on from there. ${failure.summary}\n\n${failure.evidence}`.trimEnd(),
    ...notes.map((note) => `# A person on the team adds\n\n${note}`),
  ];
}

/** The prompt of a standing story's step. */
export function renderStep(workflow: Workflow, story: StoryState, facts: StepFacts): string {
  const step = stepOf(workflow, story.step);
  const own = expand(step.prompt, (piece) => {
    switch (piece.type) {
      case "request":
        return story.definition.description;
      case "option":
        return workflow.values[piece.name];
      case "projectDir":
        return SANDBOX_TREE;
      case "skillEmit":
        return SKILL_EMIT;
      case "route":
        return emitCommand(piece.route, piece.body);
      case "checks":
        return bullets(facts.checks, "There are none, so verify your work by other means.");
      case "asking":
        return facts.asking;
      case "learnings":
        return facts.learnings.join("\n") || "Nothing yet.";
      default:
        return undefined;
    }
  });
  const parts = [own, step.promptFile && facts.promptFile, ...situation(story, facts)].flatMap((part) =>
    typeof part === "string" && part.trim() ? [part] : [],
  );
  return parts.map((part, index) => (index < parts.length - 1 ? part.trimEnd() : part)).join("\n\n");
}
