import { type Check, checkSchema } from "../checks";
import type { DraftStory } from "./draft";
import { Refusal } from "./refusal";

export function checksOf({ id, checks }: DraftStory): Check[] {
  return checks.map(({ value, offset }) => {
    const result = checkSchema.safeParse(typeof value === "string" ? { command: value } : value);
    if (result.success) return result.data;
    const causes = result.error.issues.map(({ path, message }) => [...path, message].join(": "));
    throw new Refusal(offset, `A check of ${id} is not valid: ${causes.join("; ")}`);
  });
}
