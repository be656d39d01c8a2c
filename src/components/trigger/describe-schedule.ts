import cronstrue from "cronstrue";

/** Null for what cannot be read, such as an expression that is half typed. */
export function describeCron(cron: string): string | null {
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true, verbose: true });
  } catch {
    return null;
  }
}
