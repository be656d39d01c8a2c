import { closeSync, constants, fstatSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { quote } from "@/core/shell";
import {
  type Emitted,
  LOOP_EVENTS,
  MAX_EVENT_BODY_CHARS,
  MAX_EVENT_NAME_CHARS,
  MAX_EVENTS,
  SANDBOX_TREE,
} from "@/core/workflow/events";
import type { IterationJob } from "@/protocol/job";
import { ifPresent } from "../files";
import type { Workspace } from "../workspace/workspace";
import { fixedEnvironment } from "./context";

/** Directly in the home, whose own path no agent can redirect. */
const LOG_NAME = ".ralph-events";
const COMMAND_NAME = "ralph-loop";
const MAX_LOG_BYTES = 4 * 1024 * 1024;

/** A shell script, since a sandbox may have no other interpreter. Each event is its name and its body, ended by NULs. */
export function emitScript(steps: string[], logPath: string): string {
  return `#!/bin/sh
fail() { printf '%s\\n' "$1" >&2; exit 2; }
usage='Usage: $RALPH_BIN emit <event> [body]'
case $1 in
  emit | signal | payload) ;;
  get) fail '"get" is not supported. Pass what a later step needs in a file.' ;;
  *) fail "$usage" ;;
esac
[ -n "$2" ] || fail "$usage"
event=$2
shift 2
body=$*
case $event in
  loop-route)
    case $body in
      ${steps.map(quote).join(" | ")}) ;;
      *) fail "There is no route \\"$body\\". The routes are: "${quote(steps.join(", "))} ;;
    esac ;;
  ${LOOP_EVENTS.filter((event) => event !== "loop-route").join(" | ")}) ;;
  loop-*) fail "There is no loop event \\"$event\\". The loop events are: ${LOOP_EVENTS.join(", ")}" ;;
esac
printf '%s\\000%s\\000' "$event" "$body" >>${quote(logPath)} && printf 'Recorded %s\\n' "$event"
`;
}

/** Prompts write `$RALPH_BIN` without quotes. Where a shell would split its path, as at macOS's "Application Support", it is a name on the PATH. */
function locateCommand(workspace: Workspace, { variables }: IterationJob): Record<string, string> {
  const { input } = workspace.inside;
  if (!/[\s*?[]/.test(input)) return { RALPH_BIN: `${input}/${COMMAND_NAME}` };
  const path = variables.find(({ name }) => name === "PATH")?.value ?? fixedEnvironment(workspace).PATH;
  return { RALPH_BIN: COMMAND_NAME, PATH: `${input}:${path}` };
}

/** Puts the command into the workspace, and answers with the job as its agent gets it: with this machine's paths. */
export function withEmit(workspace: Workspace, job: IterationJob): IterationJob {
  const { home, tree } = workspace.inside;
  if (!job.loop) return job;
  const { steps, request, namesTree } = job.loop;
  writeFileSync(workspace.path(`input/${COMMAND_NAME}`), emitScript(steps, `${home}/${LOG_NAME}`), { mode: 0o755 });
  writeFileSync(workspace.path("input/request.txt"), request);
  rmSync(workspace.path(`home/${LOG_NAME}`), { force: true, recursive: true });
  const context = { ...job.context, ...locateCommand(workspace, job) };
  return { ...job, context, prompt: namesTree ? job.prompt.replaceAll(SANDBOX_TREE, () => tree) : job.prompt };
}

/** The agent wrote this file: it may be a link, a pipe or enormous. */
function readLogEnd(path: string): string {
  const file = ifPresent(() => openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK));
  if (file === null) return "";
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) return "";
    const buffer = Buffer.alloc(Math.min(stats.size, MAX_LOG_BYTES));
    return buffer.toString("utf8", 0, readSync(file, buffer, 0, buffer.length, stats.size - buffer.length));
  } finally {
    closeSync(file);
  }
}

/** The last events. The loop event that decides is among them, however many others came after it. */
export function parseEvents(log: string, redact: (text: string) => string): Emitted[] {
  const fields = log.split("\0").slice(0, -1);
  const events: Emitted[] = [];
  // From the end, since the start of a long log is cut off.
  for (let end = fields.length, hasLoopEvent = false; end >= 2; end -= 2) {
    const [event = "", body = ""] = fields.slice(end - 2, end);
    const decides: boolean = !hasLoopEvent && LOOP_EVENTS.includes(event);
    if (!decides && events.length >= MAX_EVENTS - 1) continue;
    hasLoopEvent ||= decides;
    events.push({
      event: redact(event).slice(0, MAX_EVENT_NAME_CHARS),
      body: redact(body).slice(0, MAX_EVENT_BODY_CHARS),
    });
  }
  return events.reverse();
}

export function readEvents(workspace: Workspace, redact: (text: string) => string): Emitted[] {
  return parseEvents(readLogEnd(workspace.path(`home/${LOG_NAME}`)), redact);
}
