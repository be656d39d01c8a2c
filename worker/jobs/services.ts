import type { Readable } from "node:stream";
import { Redactor } from "@/core/secrets/redact";
import type { JobSpec } from "@/protocol/job";
import { Fault } from "../fault";
import type { Machine } from "../machine";
import type { JobLog } from "../output/job-log";
import { type Command, runCommand } from "../sandbox/command";
import type { OpenBox } from "../sandbox/launcher";
import { namedPrograms } from "../sandbox/named-programs";
import { Channel } from "./channel";
import type { JobContext } from "./context";
import { readStatus, serviceScript } from "./service-script";

const TAIL_CHARS = 4_000;
const MAX_STATUS_CHARS = 100;
/** A server that logs every query would bury the job's own output. */
const MAX_LOGGED_BYTES = 1024 * 1024;

/** A service did not get ready, so the command was not run. */
export class ServiceFailure extends Fault {
  constructor(message: string) {
    super("setup", message);
  }
}

/** What a box has to show for the services to start in it. */
export function servicePrograms({ services }: JobSpec, machine: Machine): string[] {
  return services.flatMap(({ command, ready = "" }) => namedPrograms(`${command}\n${ready}`, machine));
}

/** Logs a service's output with its name before each line. Returns what ends that, and gives its last lines. */
function logOutput(log: JobLog, name: string, output: Readable): () => string {
  const writer = log.open("setup", { tailChars: TAIL_CHARS });
  // Ahead of the names, which would split a secret of several lines.
  const redactor = new Redactor(log.secrets);
  let isAtLineStart = true;
  let room = MAX_LOGGED_BYTES;
  const write = (bytes: Buffer) => {
    if (bytes.length === 0) return;
    const text = bytes.toString("latin1").replace(/\n(?!$)/g, `\n${name} | `);
    void writer.write(Buffer.from(isAtLineStart ? `${name} | ${text}` : text, "latin1"));
    isAtLineStart = text.endsWith("\n");
  };
  output.on("data", (piece: Buffer) => {
    if (room <= 0) return;
    write(redactor.push(piece));
    room -= piece.length;
    if (room <= 0) log.note(`The rest of what ${name} prints is left out.`);
  });
  return () => {
    if (room > 0) write(redactor.end());
    return writer.end();
  };
}

/** `runCommand`, with the job's services started ahead of it in the same box. They die with that. */
export async function runWithServices(context: JobContext, box: OpenBox, command: Command): Promise<number> {
  const { job, workspace, log } = context;
  const { services } = job;
  if (services.length === 0) return runCommand(box, command);
  // An agent has to get in to mend a service that its own work broke.
  const isOptional = job.kind === "iteration" && !job.setupMustPass;
  const status = new Channel(workspace, "services");
  const outputs = services.map(({ name }, number) => {
    const channel = new Channel(workspace, `service-${number}`);
    return { channel, end: logOutput(log, name, channel.reader) };
  });
  let said = "";
  status.reader.on("data", (piece) => {
    if (said.includes("\n")) return;
    said = (said + piece).slice(0, MAX_STATUS_CHARS);
    const failure = said.includes("\n") && readStatus(services, said);
    if (failure) log.note(`${failure.sentence}${isOptional ? " The agent starts all the same." : ""}`);
  });

  const paths = {
    root: workspace.inside.tree,
    status: status.path,
    outputs: outputs.map(({ channel }) => channel.path),
  };
  const [ran] = await Promise.allSettled([
    runCommand(box, {
      ...command,
      argv: ["/bin/sh", "-c", serviceScript(services, paths, isOptional), "sh", ...command.argv],
      environment: Object.assign({}, command.environment, ...services.map(({ variables }) => variables)),
    }),
  ]);
  await Promise.all([status, ...outputs.map(({ channel }) => channel)].map((channel) => channel.close()));
  const tails = outputs.map(({ end }) => end());
  if (ran.status === "rejected") throw ran.reason;
  const failure = isOptional || command.stop.aborted ? null : readStatus(services, said);
  if (failure) throw new ServiceFailure(`${failure.sentence}\n${tails[failure.number]}`.trimEnd());
  return ran.value;
}
