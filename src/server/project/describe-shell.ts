import { randomUUID } from "node:crypto";
import { isModelCredential } from "@/core/agents";
import { mergeFiles } from "@/core/project/files";
import { listSome } from "@/core/text";
import { trialSchema } from "@/protocol/inputs";
import type { ChecksJob } from "@/protocol/job";
import { recordAudit } from "../audit/record";
import { mergeVariables, openProjectVariables } from "../engine/load";
import { describeSandbox } from "../job/describe";
import { describeContent } from "../job/describe-content";
import { defineOperation } from "../operation";
import { openFiles } from "../secret-file/load";
import { prepareTrial } from "./prepare-trial";

/** A round of checks without checks, for the caller's machine to set up. */
export const describeShell = defineOperation({
  permission: "run:start",
  input: trialSchema,
  async run(context, input): Promise<{ job: ChecksJob; notices: string[] }> {
    const { db, vault, actor } = context;
    const { project, hub, commit, notices, settings } = await prepareTrial(context, input);
    const where = { projectId: project.id };
    const stored = openProjectVariables(vault, await db.variable.findMany({ where }));
    const variables = stored.filter(({ name }) => !isModelCredential(name));
    const files = openFiles(vault, await db.secretFile.findMany({ where }));
    // Secrets are write-only. The data folder's owner alone can read them anyway, with the key that lies there.
    const isOwner = actor.kind === "owner";
    const secretNames = [
      ...variables.flatMap(({ name, isSecret }) => (isSecret ? name : [])),
      ...files.map(({ path }) => path),
    ];
    if (!isOwner && secretNames.length > 0) {
      notices.push(
        `The project's secrets stay on the server: ${listSome(secretNames)}. Give your own with --env and --secret-file.`,
      );
    }
    await recordAudit(db, actor, {
      action: "project.shell_opened",
      summary: "Opened a shell in the sandbox",
      ...where,
    });
    const job: ChecksJob = {
      ...{ kind: "checks", id: randomUUID(), lease: randomUUID(), commit, checks: [], ...where },
      ...describeSandbox(settings, true),
      ...(await describeContent(hub, commit)),
      shallow: hub.shallowBoundary(),
      variables: mergeVariables(
        variables.filter(({ isSecret }) => isOwner || !isSecret),
        input.variables,
      ),
      files: mergeFiles(isOwner ? files : [], input.files),
    };
    return { job, notices };
  },
});
