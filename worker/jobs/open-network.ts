import { describeBlocked } from "@/protocol/confinement";
import { JobNetwork } from "../network/job-network";
import type { JobContext } from "./context";

/** The job's way out. What it refuses goes into the log and to the server, and the gateway's tokens are redacted. */
export function openNetwork({ job, machine, server, log }: Pick<JobContext, "job" | "machine" | "server" | "log">) {
  return new JobNetwork({
    confinement: job.confinement,
    machine,
    onBlocked(blocked) {
      log.note(`${describeBlocked(blocked)}.`);
      // An agent may put a secret into a name.
      const isClean = log.secrets.every(
        (secret) => secret.length < 8 || !`${blocked.host} ${blocked.name}`.includes(secret.toLowerCase()),
      );
      if (isClean) server.reportBlocked?.(job.lease, blocked).catch(() => {});
    },
    onSecrets: (tokens) => log.secrets.push(...tokens),
  });
}
