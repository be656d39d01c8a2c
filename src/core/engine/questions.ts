import { COMPLETION_MARKER } from "../claim";
import { isChatting, MAX_MESSAGES, mayAsk } from "../conversation/allowance";
import { type Reply, readReply } from "../conversation/reply";
import { UserError } from "../errors";
import { keepEnd, oneLine } from "../text";
import { holdStory } from "./attempts";
import type { Draft } from "./draft";
import type { IterationEnded, StoryControl } from "./events";
import { reopen } from "./run-controls";
import type { StoryState } from "./state";

const MESSAGE_BYTES = 12_000;
const QUESTION_BYTES = 2_000;
const ENDS_WITH_QUESTION = /[?？][*_"')]{0,4}$/;

/** What the iteration has to say to a person, if that is how it ended. `isOver`: it also says that its step is done. */
export function findQuestion(draft: Draft, key: string, event: IterationEnded, isOver: boolean): Reply | null {
  const story = draft.story(key);
  const isChat = isChatting(draft.run, story);
  if (isOver && !isChat) return null;
  const reply = readReply(event.finalMessage.replaceAll(COMPLETION_MARKER, ""));
  // Only a person ends a chat about a PRD, by accepting the draft or discarding it.
  if (story.definition.writing) return reply;
  if (!mayAsk(draft.run, story)) return null;
  if (reply.question) return reply;
  // An agent whose template never told it of the tags asks in plain words, in place of working.
  const isAsking = isChat ? !isOver : !event.snapshot?.progressed && ENDS_WITH_QUESTION.test(reply.text);
  return isAsking ? reply : null;
}

/** The story waits with its work kept, and gets this iteration back. */
export function askPerson(draft: Draft, key: string, reply: Reply): void {
  const story = draft.story(key);
  const { messages, asked, draft: document } = story.conversation;
  const isChat = isChatting(draft.run, story);
  const nothing = reply.draft === null ? "(The agent said nothing.)" : "Here is the draft.";
  const said = [reply.text, reply.question?.text].filter(Boolean).join("\n\n") || nothing;
  const message = { author: null, text: keepEnd(said, MESSAGE_BYTES), files: [], at: draft.world.now };
  draft.update(key, {
    forgiven: story.forgiven + 1,
    // Each turn of a chat about a PRD stands alone, so a failed one leaves nothing to mend.
    ...(story.definition.writing && { forgiven: story.iterations, failure: null, streak: null }),
    conversation: {
      messages: [...messages, message],
      asked: isChat ? asked : asked + 1,
      draft: reply.draft ?? document,
    },
  });
  if (isChat) draft.run.chatTurns++;
  const text = keepEnd(reply.question?.text ?? said, QUESTION_BYTES);
  const question = { number: messages.length, text, options: reply.question?.options ?? [], isChat };
  holdStory(draft, key, { kind: "question", ...question }, `The agent asks: ${keepEnd(oneLine(text), 400)}`);
}

export function answerQuestion(
  draft: Draft,
  story: StoryState,
  { question, text, files }: Extract<StoryControl, { type: "answer" }>,
): void {
  const { key, hold, conversation } = story;
  const { messages } = conversation;
  const earlier = question === undefined ? undefined : messages[question + 1];
  if (earlier?.author) throw new UserError("conflict", `${earlier.author} has answered that question already.`);
  if (hold?.kind !== "question") throw new UserError("conflict", `${key} is not waiting for an answer.`);
  if (question !== undefined && question !== hold.number) {
    throw new UserError("conflict", `${key} is asking something else now. Look at it again.`);
  }
  if (story.definition.writing && messages.length > MAX_MESSAGES) {
    const fix = "Accept its draft, or start another.";
    throw new UserError("conflict", `This chat has reached its limit of ${MAX_MESSAGES} messages. ${fix}`);
  }
  const answer = { author: draft.world.actorName, text, files, at: draft.world.now };
  draft.update(key, {
    status: "pending",
    hold: null,
    detail: null,
    conversation: { ...conversation, messages: [...messages, answer] },
  });
  draft.recordAct("story.answered", `Answered the question of ${key}`, key);
  reopen(draft);
}

/** Ends a chat about a PRD. A turn that the agent is taking is no longer wanted. */
export function acceptDraft(draft: Draft, { key, definition, conversation }: StoryState, prdId: string): void {
  const { now, actorName } = draft.world;
  draft.cancelJobs((job) => job.storyKey === key);
  draft.update(key, {
    status: "done",
    hold: null,
    detail: `Accepted by ${actorName}.`,
    conversation: { ...conversation, acceptedAs: prdId },
    endedAt: now,
  });
  draft.recordAct("chat.accepted", `Accepted the draft of "${definition.title}"`, key);
}
