import { messageOf, UserError } from "@/core/errors";
import { dataFolder, homePaths, prepareDataFolder, readServerFile } from "@/node/home";
import { shortPathTo } from "@/node/short-path";
import { readEnvironment } from "./environment";
import { type Answer, lockFolder, type Wish } from "./lifecycle/folder-lock";
import { Lifetime } from "./lifecycle/lifetime";
import { fileOutput, type Output, terminalOutput } from "./lifecycle/output";
import type { ServeOptions } from "./lifecycle/serve-options";
import { startServer } from "./lifecycle/start-server";
import { tuneV8 } from "./lifecycle/tune-v8";
import type { Usage } from "./lifecycle/usage";

/** npm passes on the signal that the terminal has already sent, so one Ctrl+C may arrive twice. */
const SAME_KEYPRESS_MS = 1_000;

function folderTaken(home: string): UserError {
  const holder = readServerFile(home);
  const which = holder ? ` It is process ${holder.pid}, at ${holder.url}.` : "";
  const advice = "Use that one, stop it, or set RALPH_FLEET_HOME to another folder.";
  return new UserError("conflict", `Another Ralph Fleet server is using the data folder ${home}.${which} ${advice}`);
}

function endOnSignals(lifetime: Lifetime, { say }: Output): void {
  let firstAt: number | undefined;
  function onSignal() {
    if (firstAt === undefined) say("Stopping. Press Ctrl+C again to stop at once.");
    firstAt ??= Date.now();
    // The worker and Postgres notice that the server is gone, and leave.
    if (Date.now() - firstAt > SAME_KEYPRESS_MS) process.exit(130);
    lifetime.end();
  }
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, onSignal);
}

/** Runs the server until it is told to stop, and then ends the process. Rejects if it cannot start. */
export async function serve(options: ServeOptions): Promise<void> {
  tuneV8();
  const environment = readEnvironment(process.env);
  const home = dataFolder();
  prepareDataFolder(home);
  const shortHome = shortPathTo(home);
  const level = environment.RALPH_FLEET_LOG_LEVEL;
  const output = options.background ? fileOutput(level, homePaths(home).serverLog) : terminalOutput(level);
  const { logger, say } = output;
  const lifetime = new Lifetime();
  let usage: Usage | undefined;

  async function answerNewcomer(wish: Wish): Promise<Answer> {
    if (wish === "take-over" && options.background && usage && !(await usage.isBusy())) lifetime.end();
    return lifetime.isEnding ? "leaving" : "staying";
  }
  if (!(await lockFolder(shortHome, options.background ? "wait" : "take-over", answerNewcomer)))
    throw folderTaken(home);

  async function start(): Promise<void> {
    const started = await startServer(options, { ...output, home, shortHome, environment, lifetime });
    usage = started.usage;
    const link = started.setupLink;
    if (lifetime.isEnding) return;
    const invitation = link ? `\nCreate the admin account with this one-time link: ${link}` : "";
    say(`Ralph Fleet is running at ${started.publicUrl}${invitation}`);
    if (options.background) usage.whenUnusedFor(environment.RALPH_FLEET_IDLE_EXIT_MS, () => lifetime.end());
  }

  endOnSignals(lifetime, output);
  // Such as a query that nothing awaits, when the database restarts. The runs must go on.
  process.on("unhandledRejection", (error) => logger.error({ err: error }, "A background task failed"));
  try {
    // A signal also ends a start that is stuck.
    await Promise.race([start(), lifetime.ended]);
    await lifetime.ended;
  } catch (error) {
    if (options.background) say(messageOf(error));
    process.exitCode = 1;
    throw error;
  } finally {
    await lifetime.stopAll(logger);
    // Next, or a start that failed halfway, may leave handles open. The caller first gets to report an error.
    setTimeout(() => process.exit(), 50);
  }
}
