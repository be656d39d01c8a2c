import type { Check } from "./checks";

// Apart from the schemas, so that a command can name checks without loading zod.
export function checkName(check: Check): string {
  return check.name ?? (check.folder && check.folder !== "." ? `${check.command} (in ${check.folder})` : check.command);
}
