import { UserError } from "@/core/errors";
import { pluralise } from "@/core/format";
import type { Prd } from "@/core/prd/types";
import { listSome } from "@/core/text";
import { askForRepair } from "@/core/writing/brief";
import type { RunDetail } from "@/protocol/views";
import type { Server } from "../connection/connect";
import { stderr } from "../output/terminal";
import { follow } from "../run/follow";
import { askToGoOn } from "../run/questions";
import { RunMirror } from "../run/run-mirror";
import { awaitAnswer, type OpenQuestion, openQuestions, sendAnswer, showQuestion } from "./ask-question";
import { chosenAnswer } from "./read-answer";

type Accept = (prd: Prd, messageCount: number) => Promise<void>;

const HELP = "Type an answer or its number. /draft shows the draft, /accept takes it, /quit leaves.";

/** One turn of the person's. False: they leave. */
async function takeTurn(server: Server, question: OpenQuestion, accept: Accept): Promise<boolean> {
  const { draft, review, messageCount } = await server.api.writing.draft.query({ run: question.run });
  const prd = review?.proposal?.kind === "prd" ? review.proposal.prd : null;
  await showQuestion(server, question, "The agent:");
  const titles = prd?.stories.map(({ title }) => title) ?? [];
  if (prd) stderr.line(["dim", `The draft has ${pluralise(titles.length, "story")}: ${listSome(titles)}`]);
  if (question.number <= 1) stderr.line(["dim", HELP]);
  for (;;) {
    const line = await awaitAnswer(server, question);
    if (line === null || line === "/quit") return false;
    if (typeof line !== "string") return true;
    if (line === "/draft") {
      stderr.line(draft ?? "There is no draft yet.");
    } else if (line === "/accept" && prd) {
      await accept(prd, messageCount).catch((error) => {
        if (!(error instanceof UserError)) throw error;
        stderr.line(["yellow", error.message]);
      });
      return true;
    } else if (line === "/accept") {
      const problem = review?.problem ?? "There is no draft yet.";
      stderr.line(["yellow", problem], " The agent is asked to mend that.");
      if (await sendAnswer(server, question, askForRepair(problem))) return true;
    } else if (/^(\/\w+)?$/.test(line)) {
      stderr.line(["dim", HELP]);
    } else if (await sendAnswer(server, question, chosenAnswer(line, question.options))) {
      return true;
    }
  }
}

/** Holds a chat on the terminal. Gives the id of the PRD that came of it, here or in a browser. */
export async function holdChat(server: Server, first: RunDetail, accept: Accept): Promise<string | null> {
  const mirror = new RunMirror(first, Date.now(), () => {});
  function showWork() {
    stderr.setFooter([[["dim", mirror.detail.run.reason ?? "The agent is working."]]]);
    return true;
  }
  for (;;) {
    await follow({ server, mirror, logs: undefined, output: stderr, onNews: showWork });
    stderr.setFooter([]);
    const { run, stories } = mirror.detail;
    if (run.status === "completed") return (await server.api.writing.draft.query({ run: run.id })).acceptedAs;
    const [question] = openQuestions(run.id, stories);
    if (question) {
      if (await takeTurn(server, question, accept)) continue;
      return null;
    }
    stderr.line(["yellow", run.reason ?? `The chat is ${run.status}.`]);
    const settings = await askToGoOn(server, run);
    if (!settings) return null;
    await server.api.run.resume.mutate({ run: run.id, settings });
  }
}
