import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stdout } from "../output/terminal";
import { type ControlFlags, control } from "../run/control";
import { resolveRun } from "../run/resolve-run";

interface SteerFlags extends ControlFlags {
  story?: string;
  now?: boolean;
  withdraw?: number;
}

export default function steer(runName: string, words: string[], flags: SteerFlags) {
  const { story, now: interrupt, withdraw: id } = flags;
  if (id !== undefined) {
    return control(runName, flags, async ({ api }, run) => [
      await api.steering.withdraw.mutate({ run, id }),
      `Note ${id} is withdrawn.`,
    ]);
  }
  if (words.length === 0) {
    if (interrupt || story) throw badInput("Give the note's text after the run.");
    return listNotes(runName, flags);
  }
  return control(runName, flags, async ({ api }, run) => [
    await api.steering.add.mutate({ run, story, interrupt, text: words.join(" ") }),
    interrupt ? "The agent is interrupted, and goes on with your note." : "The next iteration gets your note.",
  ]);
}

async function listNotes(runName: string, flags: SteerFlags) {
  const { api } = await connect();
  const notes = await api.steering.list.query({ run: await resolveRun(api, runName) });
  if (flags.json) stdout.json(notes);
  else if (notes.length === 0) stdout.line("This run has no notes.");
  else {
    for (const { id, by, storyKey, text, receipts } of notes) {
      const [first] = receipts;
      const fate = first ? `received by iteration ${first.iteration} of ${first.storyKey}` : "not received yet";
      stdout.lines([
        [
          ["bold", `${id}. ${by} to ${storyKey ?? "the run"}`],
          ["dim", `, ${fate}`],
        ],
        [text],
      ]);
    }
  }
  return EXIT.ok;
}
