import type { Message, WritingTask } from "@/core/conversation/types";
import { initialState } from "@/core/engine/initial";
import { DEFAULT_SETTINGS } from "@/core/settings";
import { storableDeep } from "@/core/text";
import { standingStory } from "@/core/workflow/standing-story";
import type { TrialInput } from "@/protocol/inputs";
import type { RunDetail } from "@/protocol/views";
import { recordAudit } from "../audit/record";
import { SYSTEM } from "../auth/actor";
import { storyRow } from "../engine/rows";
import type { Context } from "../operation";
import { profileAgent, requireChoices } from "../profile/require-choices";
import type { prepareTrial } from "../project/prepare-trial";
import { firstInstalledAgent } from "../run/agent-choice";
import { readRunDetail } from "../run/get";
import { newRunId, newRunRow } from "../run/new-run";
import { loadBuiltIn } from "../workflow/built-in";
import { CHAT_STORY } from "./find-chat";

interface Chat {
  task: WritingTask;
  title: string;
  /** What the agent works from: a skill, or the PRD. */
  brief: string;
  messages: Message[];
}

/** A chat only reads, so none of the project's commands run, and nothing waits for an approval or a pause. */
const READING_ONLY = {
  ...{ setup: null, services: [], checks: [], hooksEnabled: false },
  ...{ approval: DEFAULT_SETTINGS.approval, onFailure: DEFAULT_SETTINGS.onFailure, delayMs: 0, maxIterations: null },
};

/** A chat is a hidden run with one story, which stays in one interactive step that only reads. */
export async function openChat(
  context: Context,
  input: TrialInput,
  { project, commit, notices, sources, ...trial }: Awaited<ReturnType<typeof prepareTrial>>,
  chat: Chat,
): Promise<RunDetail> {
  const { db, actor, engine, config } = context;
  const { task, title, brief, messages } = storableDeep(chat);
  await context.ownWorker.wake();
  const personId = await context.accounting.catalog.personOf(actor);
  const agent =
    profileAgent(context, trial.settings, personId) ?? trial.settings.agent ?? (await firstInstalledAgent(context));
  const { workflow } = await loadBuiltIn(config.packageRoot, "writing/chat");
  const { definition } = standingStory(workflow, brief);
  const fresh = initialState({
    id: newRunId(),
    head: commit,
    settings: { ...trial.settings, ...READING_ONLY, agent },
    workflow: { ...workflow, entrypoint: task.kind },
    once: false,
    stories: [{ key: CHAT_STORY, definition: { ...definition, id: CHAT_STORY, title, writing: task } }],
  });
  const stories = fresh.stories.map((story) => ({ ...story, conversation: { ...story.conversation, messages } }));
  const state = { ...fresh, stories };
  await requireChoices(context, project.id, state, input.settings, personId);

  const facts = { state, sources, notices, name: `chat-${state.id}`, branch: `ralph-fleet-chat-${state.id}` };
  await db.$transaction(async (tx) => {
    await tx.run.createMany({ data: { ...newRunRow(context, facts, input), isHidden: true } });
    await tx.story.createMany({ data: stories.map((story) => storyRow(state.id, story)) });
    const subject = { projectId: project.id, runId: state.id };
    await recordAudit(tx, actor, { action: "chat.started", summary: `Started the chat "${title}"`, ...subject });
  });
  await engine.apply(state.id, SYSTEM, { type: "tick" });
  return readRunDetail(db, state.id);
}
