import type { StoryState } from "@/core/engine/state";
import { renderCommitMessage } from "@/core/forge/commit-message";
import { defuse } from "@/core/forge/inert-text";
import { publishes } from "@/core/workflow/settings";
import type { Session } from "./session";

/** A forge acts on what a pushed commit says, and an agent may have written that. */
export function forCommit({ state: { settings } }: Session, text: string): string {
  return settings.pullRequest || publishes(settings) ? defuse(text) : text;
}

export function commitText(session: Session, { key, step, definition }: StoryState, template: string): string {
  const { name, branch } = session.loaded.row;
  return renderCommitMessage(template, {
    taskId: forCommit(session, key),
    taskTitle: forCommit(session, definition.title),
    runName: forCommit(session, name),
    step,
    branch,
  });
}
