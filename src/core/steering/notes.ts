import { cleanText, keepStart } from "../text";

export const MAX_NOTE_CHARS = 4_000;
export const MAX_NOTES = 30;
const MAX_STEERING_FILE_BYTES = 4_000;

/** A person's word to the agents. It is in every later prompt of its story, or of the whole run. */
export interface SteeringNote {
  id: number;
  text: string;
  by: string;
  at: number;
  storyKey: string | null;
  interrupts: boolean;
  /** The first iterations that had it in their prompt. `iteration` counts within the story. */
  receipts: { jobId: string; storyKey: string; iteration: number }[];
  deliveries: number;
}

type Notes = { steering: SteeringNote[]; noteCount: number };
type NewNote = Pick<SteeringNote, "text" | "storyKey" | "by" | "at"> & { interrupts?: boolean };

export function withNote<Run extends Notes>(run: Run, note: NewNote): Run {
  const id = run.noteCount + 1;
  const added = { interrupts: false, ...note, id, receipts: [], deliveries: 0 };
  return { ...run, noteCount: id, steering: [...run.steering, added] };
}

export function isFor(note: SteeringNote, storyKey: string): boolean {
  return note.storyKey === null || note.storyKey === storyKey;
}

/** Lines that start with # are comments, as in the files of other Ralph tools. */
function readSteeringFile(text: string): string {
  const lines = cleanText(text).split("\n");
  return keepStart(lines.filter((line) => line.trim() && !line.startsWith("#")).join("\n"), MAX_STEERING_FILE_BYTES);
}

/** Outside any template, so that every workflow is steered. The file goes first and notes last, for the model's cache. */
export function steerPrompt(prompt: string, steeringFile: string | null, notes: SteeringNote[]): string {
  const standing = readSteeringFile(steeringFile ?? "");
  const said = notes.map(({ by, text }) => `${by} wrote:\n${text}`).join("\n\n");
  return [
    standing && `# Standing guidance for this repository\n\n${standing}\n\n`,
    prompt,
    said &&
      `\n\n# Notes from the people who run this\n\nThey outrank what is said above, and a later one outranks an earlier one.\n\n${said}\n`,
  ].join("");
}
