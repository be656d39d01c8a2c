import type { z } from "zod";
import { messageOf, UserError } from "../errors";

export function badDraft(problem: string): UserError {
  return new UserError("bad_input", problem);
}

function parseJson(draft: string): unknown {
  try {
    return JSON.parse(draft);
  } catch (error) {
    throw badDraft(`The draft is not JSON. ${messageOf(error)}`);
  }
}

export function readJsonDraft<Schema extends z.ZodType>(schema: Schema, draft: string): z.output<Schema> {
  const { data, error } = schema.safeParse(parseJson(draft));
  if (!error) return data as z.output<Schema>;
  const problems = error.issues.slice(0, 5).map(({ path, message }) => `${path.join(".") || "all"}: ${message}`);
  throw badDraft(`The draft is not in the form that was asked for. ${problems.join("; ")}`);
}
