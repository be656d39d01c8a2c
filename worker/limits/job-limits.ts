import type { Confinement } from "@/core/network/settings";
import type { OpenBox } from "../sandbox/launcher";

export const MEGABYTE = 2 ** 20;
const INTERVAL_MS = 500;
/** The kernel's limit counts threads too. It only has to hold a fork bomb until the next look. */
const THREADS_PER_PROCESS = 16;

export const overLimit = (what: string, setting: keyof Confinement) =>
  `${what}, which is the limit (the setting ${setting}).`;

/** Holds one job's boxes to its limits. Output counts over all of them. */
export class JobLimits {
  private outputBytes = 0;

  constructor(private readonly limits: Confinement) {}

  /** Kills the box at a limit; `reason` then says which. Call it before the box gets its script. */
  watch(box: OpenBox): { reason: string | null } {
    const { maxMemoryMb, maxProcesses, maxOutputMb } = this.limits;
    const verdict: { reason: string | null } = { reason: null };
    const end = (what: string, setting: keyof Confinement) => {
      verdict.reason ??= overLimit(`It was ended for ${what}`, setting);
      box.signal("SIGKILL");
    };
    for (const stream of [box.stdout, box.stderr]) {
      // Unlike `on`, this does not start the stream before its reader is there.
      stream.prependListener("data", (piece: Buffer) => {
        this.outputBytes += piece.length;
        if (this.outputBytes > maxOutputMb * MEGABYTE) end(`printing more than ${maxOutputMb} MB`, "maxOutputMb");
      });
    }
    const { measure } = box;
    if (!measure) return verdict;
    const threads = maxProcesses * THREADS_PER_PROCESS;
    box.stdin.write(`{ ulimit -u ${threads} || ulimit -p ${threads}; } 2>/dev/null\n`);
    let hasExited = false;
    const timer = setTimeout(async () => {
      const usage = await measure();
      if (usage && usage.processes > maxProcesses) end(`running more than ${maxProcesses} processes`, "maxProcesses");
      else if (await usage?.exceeds(maxMemoryMb * MEGABYTE))
        end(`using more than ${maxMemoryMb} MB of memory`, "maxMemoryMb");
      else if (!hasExited) timer.refresh();
    }, INTERVAL_MS);
    void box.exited.then(() => {
      hasExited = true;
      clearTimeout(timer);
    });
    return verdict;
  }
}
