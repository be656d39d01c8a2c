import { keepStart, oneLine } from "../text";

export const COMMIT_VARIABLES = ["taskId", "taskTitle", "step", "runName", "branch"] as const;
export type CommitValues = Record<(typeof COMMIT_VARIABLES)[number], string>;

const VARIABLE = /\{\{([^{}]*)\}\}/g;
const MAX_SUBJECT_BYTES = 200;

export function unknownVariables(template: string): string[] {
  const names = [...template.matchAll(VARIABLE)].map(([, name = ""]) => name.trim());
  return names.filter((name) => !COMMIT_VARIABLES.some((known) => known === name));
}

/** Each value stays on its line, so none can pass for a trailer. */
export function renderCommitMessage(template: string, values: CommitValues): string {
  const text = template.replace(VARIABLE, (_, name: string) => oneLine(values[name.trim() as keyof CommitValues]));
  const [subject = "", ...rest] = text.split(/\r?\n/);
  return [keepStart(oneLine(subject), MAX_SUBJECT_BYTES), rest.join("\n").trim()].filter(Boolean).join("\n\n");
}
