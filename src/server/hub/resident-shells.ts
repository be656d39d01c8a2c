import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { runInSpareShell, setKeepsServerAlive } from "./spare-shells";

// For the commands between two iterations. After a fork the server faults on each page that it writes, so for short
// iterations even a spare shell costs too much. These stay, and fork in its place.

const MAX_IDLE = 4;

const idle = new Set<ChildProcessWithoutNullStreams>();

function startShell(): ChildProcessWithoutNullStreams {
  const shell = runInSpareShell("exec /bin/sh -s");
  shell.stdin.on("error", () => {});
  shell.stdout.setEncoding("utf8");
  return shell.on("exit", () => idle.delete(shell));
}

/** The script has no input, and all that it prints is its complaint. */
export async function runInResidentShell(script: string): Promise<{ code: number; complaint: string }> {
  const [shell = startShell()] = idle;
  idle.delete(shell);
  setKeepsServerAlive(shell, true);
  const end = `${randomUUID()}\n`;
  shell.stdin.write(`(${script}\n) </dev/null 2>&1; printf '\\n%s %s' $? '${end}'\n`);
  const gone = new AbortController();
  const abort = () => gone.abort(new Error("The shell that ran git has ended."));
  shell.once("exit", abort);
  let reply = "";
  while (!reply.endsWith(end)) {
    const piece: string | null = shell.stdout.read();
    if (piece === null) await once(shell.stdout, "readable", { signal: gone.signal });
    else reply += piece;
  }
  shell.off("exit", abort);
  setKeepsServerAlive(shell, false);
  if (idle.size < MAX_IDLE) idle.add(shell);
  else shell.stdin.end();
  const split = reply.lastIndexOf("\n", reply.length - end.length);
  return { code: Number.parseInt(reply.slice(split + 1), 10), complaint: reply.slice(0, split) };
}
