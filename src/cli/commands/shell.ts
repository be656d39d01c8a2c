import { createWriteStream } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { dataFolder } from "@/node/home";
import { openShell } from "../../../worker/shell";
import { exit } from "../exit";
import { requestHub } from "../git/content";
import { noticeLines } from "../output/run-text";
import { stderr } from "../output/terminal";
import type { TrialFlags } from "../program/project-commands";
import { prepareTrial } from "../run/prepare-trial";

export default async function shell(flags: TrialFlags & { command?: string }): Promise<never> {
  const { server, input } = await prepareTrial(flags);
  const { job, notices } = await server.api.project.shell.mutate(input);
  stderr.lines(noticeLines(notices));
  if (flags.command === undefined)
    stderr.line(`A copy of ${job.commit.slice(0, 8)}. What you change in it is not kept.`);
  const code = await openShell({
    home: dataFolder(),
    job,
    command: flags.command ?? null,
    report: (text) => stderr.line(["dim", text]),
    async downloadObjects(_lease, haves, file) {
      const body = Readable.from([JSON.stringify({ haves })]);
      await pipeline(
        await requestHub(server, job.projectId, ["POST", `checkout/${job.commit}`], body),
        createWriteStream(file),
      );
    },
    downloadLfsObject: async (_lease, oid, save) =>
      save(await requestHub(server, job.projectId, ["GET", `lfs/${oid}`])),
  });
  return exit(code);
}
