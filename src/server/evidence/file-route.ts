import { open } from "node:fs/promises";
import { posix } from "node:path";
import { pipeline } from "node:stream/promises";
import { UserError } from "@/core/errors";
import type { Route } from "../http/route";
import { evidencePath } from "../job/evidence-path";
import { startAttachment } from "./attachment";
import { findJobEvidence } from "./job-evidence";

/** A file that a check kept. */
export const evidenceFileRoute: Route = {
  method: "GET",
  path: /^\/api\/jobs\/([\w.-]+)\/evidence\/(\d+)$/,
  access: "read",
  async handle({ db, config }, _request, response, [jobId = "", index]) {
    const job = await findJobEvidence(db, jobId);
    const kept = job.checks.flatMap((check) => check.files).find((file) => file.index === Number(index));
    if (!kept) throw new UserError("not_found", "These checks kept no such file.");
    const file = await open(evidencePath(config, job.id, kept.index));
    startAttachment(response, posix.basename(kept.path));
    await pipeline(file.createReadStream(), response);
  },
};
