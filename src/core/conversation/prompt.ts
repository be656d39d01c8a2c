import { COMPLETION_MARKER } from "../claim";
import type { RunState, StoryState } from "../engine/state";
import { takeWithin } from "../text";
import { isChatting, mayAsk } from "./allowance";
import { QUESTION_EXAMPLE } from "./reply";
import type { Message } from "./types";

/** The last question and its answer are shown whatever their size. */
const EARLIER_BYTES = { unattended: 8_000, chat: 60_000 };

const ASK = `Decide as a careful colleague would, and note the decision. Only if a wrong guess would waste the work, and the
repository cannot settle it, ask a person: end your final message with one question and a few likely answers, written
${QUESTION_EXAMPLE} on a line of its own.`;

const DECIDE = "Nobody will answer a question, so decide as a careful colleague would, and note the decision.";

const CHAT = `A person reads your final message and replies. You are then started afresh with the conversation so far, so end your
turn whenever you need them, and never wait for input. Ask one question at a time, with two to four likely answers,
written ${QUESTION_EXAMPLE} on a line of its own.`;

const CHAT_END = `When this step's purpose is met, or the person tells you to go on, finish the step's work and ask nothing. Then end it
as the instructions above say or, if they name no way, put ${COMPLETION_MARKER} at the end of your final message.`;

/** What an unattended step is told about questions. */
export function describeAsking(run: RunState, story: StoryState): string {
  return mayAsk(run, story) ? ASK : DECIDE;
}

/** Quoted, so that nothing in a message passes for a heading of the prompt or for another speaker. */
function describeMessage({ author, text, files }: Message): string {
  const pointed = files.length > 0 ? `\nThey point at these files, which you should read: ${files.join(", ")}` : "";
  return `${author === null ? "You" : "The person"}:\n${text.replace(/^/gm, "> ")}${pointed}`;
}

function describeMessages(messages: Message[], earlierBytes: number): string[] {
  const all = messages.map(describeMessage);
  const earlier = takeWithin(all.slice(0, -2).reverse(), earlierBytes).reverse();
  const shown = [...earlier, ...all.slice(-2)];
  const omitted = all.length - shown.length;
  return [
    "# The conversation so far",
    "What the person has settled holds: do not ask it again.",
    ...(omitted > 0 ? [`(Earlier messages left out: ${omitted}.)`] : []),
    ...shown,
  ];
}

/** Follows every step's own prompt, so that an answer arrives whatever the template. Empty for most stories. */
export function describeConversation(run: RunState, story: StoryState): string {
  const { messages, draft } = story.conversation;
  const isChat = isChatting(run, story);
  const sections = [
    ...(isChat ? ["# This step is a conversation", mayAsk(run, story) ? CHAT : DECIDE] : []),
    ...(isChat && !story.definition.writing ? [CHAT_END] : []),
    ...(draft === null ? [] : ["# Your draft so far", draft]),
    ...(messages.length > 0 ? describeMessages(messages, EARLIER_BYTES[isChat ? "chat" : "unattended"]) : []),
  ];
  return sections.map((section) => `\n${section}\n`).join("");
}
