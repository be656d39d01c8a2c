import { constants, createReadStream, lstatSync, openSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import picomatch from "picomatch";
import type { CheckResult } from "@/core/checks";
import { messageOf } from "@/core/errors";
import { Redactor } from "@/core/secrets/redact";
import { MAX_EVIDENCE_BYTES, MAX_EVIDENCE_FILES } from "@/protocol/worker";
import { ifPresent, realPath } from "../files";
import { ancestorsOf } from "../workspace/setup-inputs";
import type { JobContext } from "./context";

type KeptFile = CheckResult["files"][number];

/** Uploads the files that a job's checks keep, within the limits for one job. */
export class Evidence {
  private count = 0;
  private bytes = 0;

  constructor(private readonly context: JobContext) {}

  /** Adds to `kept`; a second attempt's file replaces the first one's. No box may be running. */
  async collect(globs: string[], kept: Map<string, KeptFile>): Promise<void> {
    if (globs.length === 0) return;
    const { workspace, log } = this.context;
    const isWanted = picomatch(globs, { dot: true });
    const found = await workspace.shell.list('cd "$GIT_WORK_TREE" && find . -name .git -prune -o -type f -print0 || :');
    let leftOut = 0;
    for (const path of found.map((name) => name.slice(2)).sort()) {
      // A glob that names a folder keeps all that is in it.
      if (![path, ...ancestorsOf(path)].some((part) => isWanted(part))) continue;
      const file = join(workspace.tree, path);
      const size = realPath(file) === file ? ifPresent(() => lstatSync(file).size) : null;
      const earlier = kept.get(path);
      const othersBytes = this.bytes - (earlier?.bytes ?? 0);
      const index = earlier?.index ?? this.count;
      if (size === null || othersBytes + size > MAX_EVIDENCE_BYTES || index >= MAX_EVIDENCE_FILES) {
        leftOut++;
        continue;
      }
      try {
        const bytes = await this.upload(file, index);
        kept.set(path, { index, path: log.redact(path), bytes });
        this.bytes = othersBytes + bytes;
        if (!earlier) this.count++;
      } catch (error) {
        log.note(`Could not keep ${path}: ${messageOf(error)}`);
      }
    }
    const limits = `${MAX_EVIDENCE_FILES} files and ${MAX_EVIDENCE_BYTES / 2 ** 20} MB`;
    if (leftOut > 0) log.note(`Left out ${leftOut} of the files to keep: a round of checks keeps at most ${limits}.`);
  }

  private async upload(file: string, index: number): Promise<number> {
    const { job, server, log } = this.context;
    let bytes = 0;
    async function* redacted() {
      const redactor = new Redactor(log.secrets);
      const counted = (piece: Buffer) => {
        bytes += piece.length;
        return piece;
      };
      bytes = 0;
      const fd = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      for await (const piece of createReadStream(file, { fd })) yield counted(redactor.push(piece));
      yield counted(redactor.end());
    }
    await server.uploadEvidence(job.lease, index, () => Readable.from(redacted()));
    return bytes;
  }
}
