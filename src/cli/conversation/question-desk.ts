import type { RunDetail } from "@/protocol/views";
import type { Server } from "../connection/connect";
import { canAsk } from "../output/ask";
import { stderr } from "../output/terminal";
import { awaitAnswer, type OpenQuestion, openQuestions, sendAnswer, showQuestion } from "./ask-question";
import { chosenAnswer } from "./read-answer";

const idOf = ({ story, number }: OpenQuestion) => `${number} ${story}`;

/** Puts the questions of a run that is being followed to the person at the terminal, if there is one. */
export class QuestionDesk {
  readonly #passedOver = new Set<string>();

  constructor(private readonly server: Server) {}

  next({ run, stories }: RunDetail): OpenQuestion | undefined {
    if (!canAsk() || run.intent !== "run" || run.storyCounts.needs_attention === 0) return undefined;
    return openQuestions(run.id, stories).find((question) => !this.#passedOver.has(idOf(question)));
  }

  async ask(question: OpenQuestion): Promise<void> {
    await showQuestion(this.server, question, `${question.story} asks:`);
    stderr.line(["dim", "Type an answer or its number. Enter alone leaves it for later."]);
    const line = await awaitAnswer(this.server, question);
    if (!line) this.#passedOver.add(idOf(question));
    else if (typeof line === "string") await sendAnswer(this.server, question, chosenAnswer(line, question.options));
  }
}
