import { CronExpressionParser } from "cron-parser";
import { messageOf, UserError } from "./errors";

export interface Schedule {
  cron: string;
  timeZone: string;
}

const from = ({ cron, timeZone }: Schedule, at: number) =>
  CronExpressionParser.parse(cron, { tz: timeZone, currentDate: new Date(at) });

export const nextTime = (schedule: Schedule, after: number) => from(schedule, after).next().getTime();

/** Refuses what would never fire, or fire at other times than it seems to say. */
export function checkSchedule(schedule: Schedule, now: number): void {
  const { cron, timeZone } = schedule;
  const refuse = (why: string) => new UserError("bad_input", `"${cron}" is not a schedule. ${why}`);
  try {
    new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    throw new UserError("bad_input", `"${timeZone}" is not a time zone. Use a name such as Europe/Berlin or UTC.`);
  }
  if (!cron.startsWith("@") && ![5, 6].includes(cron.split(/\s+/).length)) {
    throw refuse('Give minute, hour, day, month and weekday, as in "0 2 * * 1-5".');
  }
  if (/\bH\b/i.test(cron)) throw refuse("Name a time instead of H.");
  let seconds: number;
  try {
    seconds = from(schedule, now).fields.second.values.length;
    nextTime(schedule, now);
  } catch (error) {
    throw refuse(`${messageOf(error)}.`);
  }
  if (seconds > 1) throw refuse("It may fire once a minute at most.");
}
