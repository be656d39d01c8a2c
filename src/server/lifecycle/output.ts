import { appendFileSync, renameSync, statSync } from "node:fs";
import { type Logger, pino, stdSerializers } from "pino";

const MAX_LOG_BYTES = 10 * 1024 * 1024;

export interface Output {
  logger: Logger;
  /** A line for whoever started the server. */
  say(line: string): void;
}

/** Not an error's other properties, where pg puts its whole client and ioredis a command, passwords and all. */
function describeError(error: Error) {
  if (!(error instanceof Error)) return error;
  const { type, message, stack, code } = stdSerializers.err(error);
  return { type, message, stack, code };
}

function createLogger(level: string, write: (text: string) => void): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  const serializers = { err: describeError };
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters, serializers }, { write });
}

export function terminalOutput(level: string): Output {
  // A closed terminal or pipe is no reason to drop the runs.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  return {
    logger: createLogger(level, (text) => process.stderr.write(text)),
    say: (line) => process.stdout.write(`${line}\n`),
  };
}

/** Keeps one older file beside it. */
export function fileOutput(level: string, path: string): Output {
  function append(text: string) {
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, text, { mode: 0o600 });
    } catch {
      // The disk is full or the folder is gone, and there is nowhere left to say so.
    }
  }
  return { logger: createLogger(level, append), say: (line) => append(`${line}\n`) };
}
