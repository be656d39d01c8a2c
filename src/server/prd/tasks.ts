import { applyChanges } from "@/core/prd/edit/apply";
import { parsePrd } from "@/core/prd/parse";

/** The work on a PRD's text whose time grows with the file. */
export const TASKS = { applyChanges, parsePrd };
export type TaskName = keyof typeof TASKS;
