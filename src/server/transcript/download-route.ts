import { pipeline } from "node:stream/promises";
import { startAttachment } from "../evidence/attachment";
import { findJobEvidence } from "../evidence/job-evidence";
import type { Route } from "../http/route";
import { streamChunks } from "../log/read";

/** A job's whole log, all streams in the order of their lines, byte for byte but for secrets. */
export const logDownloadRoute: Route = {
  method: "GET",
  path: /^\/api\/jobs\/([\w.-]+)\/log$/,
  access: "read",
  async handle({ db }, _request, response, [jobId = ""]) {
    const job = await findJobEvidence(db, jobId);
    startAttachment(response, `${job.id}.log`);
    await pipeline(async function* () {
      for await (const { bytes } of streamChunks(db, job.id)) yield bytes;
    }, response);
  },
};
