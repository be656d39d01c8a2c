import { connect } from "../connection/connect";
import { openQuestions } from "../conversation/ask-question";
import { chosenAnswer, optionLines } from "../conversation/read-answer";
import { EXIT } from "../exit";
import { stdout } from "../output/terminal";
import { type ControlFlags, control } from "../run/control";
import { resolveRun } from "../run/resolve-run";

const isNamed = (story: string, name: string | undefined) => !name || story.toLowerCase() === name.toLowerCase();

async function list(runName: string, name: string | undefined, flags: ControlFlags) {
  const { api } = await connect();
  const run = await resolveRun(api, runName);
  const { stories } = await api.run.get.query({ run });
  const questions = openQuestions(run, stories).filter(({ story }) => isNamed(story, name));
  if (flags.json) stdout.json({ questions: questions.map(({ story, text, options }) => ({ story, text, options })) });
  else if (questions.length === 0) stdout.line("No question is open.");
  else {
    for (const { story, text, options } of questions)
      stdout.lines([[["bold", `${story} asks:`]], [text], ...optionLines(options)]);
  }
  return EXIT.ok;
}

export default function answer(runName: string, story: string | undefined, words: string[], flags: ControlFlags) {
  if (story === undefined || words.length === 0) return list(runName, story, flags);
  return control(runName, flags, async ({ api }, run) => {
    const { stories } = await api.run.get.query({ run });
    const question = openQuestions(run, stories).find((open) => isNamed(open.story, story));
    const text = chosenAnswer(words.join(" "), question?.options ?? []);
    const summary = await api.conversation.answer.mutate({ run, story, question: question?.number, text });
    return [summary, `${story} goes on with the answer: ${text}`];
  });
}
