import type { JobView } from "@/protocol/views";
import type { Api } from "../connection/api";
import type { RunSocket } from "../connection/socket";
import { stdout } from "../output/terminal";
import type { LogSink } from "../output/transcript";

/** Hands a run's logs to a sink, each call from where the last one stopped. */
export class LogReader {
  private readonly nextLines = new Map<string, number>();
  private readonly finished = new Set<string>();
  private readonly watchers = new Map<string, RunSocket>();

  constructor(
    private readonly scope: { run: string; story?: string },
    private readonly sink: LogSink,
  ) {}

  /** Leaves out the jobs that have ended so far. */
  async skipHistory(api: Api): Promise<void> {
    for (const job of await api.run.jobs.query(this.scope)) if (!isActive(job)) this.finished.add(job.id);
  }

  /** With a socket, more is to come, and the socket is told when it has. */
  async read(api: Api, socket?: RunSocket): Promise<void> {
    const jobs = (await api.run.jobs.query(this.scope)).filter(
      (job) => job.startedAt !== null && !this.finished.has(job.id) && this.sink.wants(job),
    );
    for (const job of jobs.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))) {
      if (socket && isActive(job)) await this.watch(job, socket);
      await this.readJob(api, job);
      if (!isActive(job)) {
        this.finished.add(job.id);
        if (this.watchers.delete(job.id)) socket?.emit("log:unwatch", job.id);
      } else if (socket && !this.sink.interleaves) return;
    }
  }

  private async watch(job: JobView, socket: RunSocket): Promise<void> {
    if (this.watchers.get(job.id) === socket) return;
    this.watchers.set(job.id, socket);
    // Fails only on a lost socket, which the caller sees for itself.
    await socket
      .timeout(10_000)
      .emitWithAck("log:watch", job.id)
      .catch(() => {});
  }

  private async readJob(api: Api, job: JobView): Promise<void> {
    while (!stdout.isClosed) {
      const { chunks, nextLine } = await api.log.chunks.query({
        jobId: job.id,
        fromLine: this.nextLines.get(job.id) ?? 0,
      });
      if (chunks.length === 0) return;
      for (const { stream, base64 } of chunks) await this.sink.write(job, stream, Buffer.from(base64, "base64"));
      this.nextLines.set(job.id, nextLine);
    }
  }
}

function isActive({ status }: JobView): boolean {
  return status === "queued" || status === "running";
}
