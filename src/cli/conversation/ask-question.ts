import type { Question } from "@/core/conversation/types";
import { UserError } from "@/core/errors";
import type { StoryView } from "@/protocol/views";
import type { Server } from "../connection/connect";
import { watchRun } from "../connection/socket";
import { stderr } from "../output/terminal";
import { optionLines, readLine } from "./read-answer";

export interface OpenQuestion extends Question {
  run: string;
  story: string;
}

export function openQuestions(run: string, stories: StoryView[]): OpenQuestion[] {
  return stories.flatMap(({ key, hold }) => (hold?.kind === "question" ? [{ ...hold, run, story: key }] : []));
}

export async function showQuestion({ api }: Server, question: OpenQuestion, speaker: string): Promise<void> {
  const { run, story, number, options } = question;
  const message = (await api.conversation.messages.query({ run, story }))[number];
  stderr.lines([[], [["bold", speaker]], [message?.text ?? question.text], ...optionLines(options)]);
}

/** Waits for a line, but not once the question has been dealt with in a browser. Null: the person gave none. */
export async function awaitAnswer(
  server: Server,
  question: OpenQuestion,
): Promise<string | null | { elsewhere: true }> {
  const { run, story, number } = question;
  const elsewhere = new AbortController();
  const notice = (stories: StoryView[]) => {
    const now = stories.find(({ key }) => key === story);
    if (now && (now.hold?.kind !== "question" || now.hold.number !== number)) elsewhere.abort();
  };
  const socket = await watchRun(server, run);
  try {
    socket.on("run:changed", ({ stories }) => notice(stories));
    // Whoever follows the run waits for the server to come back, and then asks again.
    socket.on("disconnect", () => elsewhere.abort());
    notice((await server.api.run.get.query({ run })).stories);
    const line = await readLine((typed) => server.api.conversation.runPaths.query({ run, typed }), elsewhere.signal);
    if (!elsewhere.signal.aborted) return line;
    if (socket.connected) stderr.line(["dim", "It was dealt with elsewhere."]);
    return { elsewhere: true };
  } finally {
    socket.close();
  }
}

/** False if the server refused it, which is then said. */
export async function sendAnswer({ api }: Server, { run, story, number }: OpenQuestion, text: string) {
  try {
    await api.conversation.answer.mutate({ run, story, question: number, text });
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    stderr.line(["yellow", error.message]);
    return false;
  }
}
