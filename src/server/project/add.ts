import { randomUUID } from "node:crypto";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { authorize, may } from "../auth/actor";
import { credentialSchema, requireFittingCredential } from "../hub/credential";
import { fetchBranches, readDefaultBranch, type Source } from "../hub/remote";
import { defineOperation } from "../operation";
import { createProject, refuseIfHidden } from "./create";
import { findProject, toProjectView } from "./find";
import { setCredential } from "./set-credential";

const URL_FORM = /^(https?|ssh|git):\/\/[^\s/-]\S*$/;
const SCP_FORM = /^(\w[\w.-]*@)?\w[\w.-]*:(?![:-]|\/\/)\S+$/;
/** git decodes an address before it hands the host to ssh. */
const LIKE_AN_OPTION = /\p{Cc}|%0[0ad]|^\w+:\/\/([^/]*@)?\[?(-|%2d)/iu;

function classify(text: string): Source {
  if (/^(\/|~\/|file:\/\/\/)/.test(text)) {
    return {
      sourceKind: "path",
      source: text.startsWith("file:") ? fileURLToPath(text) : text.replace(/^~/, homedir()),
    };
  }
  if (/^(https?:\/\/[^/]*|\w+:\/\/[^/]*:[^/]*)@/.test(text)) {
    const fix = "Leave it out of the address, and give it as the token.";
    throw new UserError(
      "bad_input",
      `An address with a password or token in it would be shown to everyone here. ${fix}`,
    );
  }
  if ((URL_FORM.test(text) || SCP_FORM.test(text)) && !LIKE_AN_OPTION.test(text))
    return { sourceKind: "url", source: text.replace(/\/+$/, "") };
  throw new UserError("bad_input", "Give a git address (https://… or git@host:…), or an absolute path on the server.");
}

export const addProject = defineOperation({
  permission: "project:create",
  input: z.object({
    source: z.string().trim().min(1).max(1_000),
    name: z.string().trim().max(100).optional(),
    credential: credentialSchema.optional(),
  }),
  async run(context, input) {
    const origin = classify(input.source);
    if (origin.sourceKind === "path") {
      authorize(context.actor, "project:add-path");
      origin.source = await realpath(origin.source).catch(() => {
        throw new UserError("bad_input", `There is no folder ${origin.source} on the server.`);
      });
    }
    const { credential = null } = input;
    if (credential) requireFittingCredential(origin.source, credential);
    const existing = await context.db.project.findUnique({ where: { sourceKind_source: origin } });
    if (existing) refuseIfHidden(context.actor, existing);
    if (existing && credential) await setCredential(context, { projectId: existing.id, credential });
    if (existing) return toProjectView(await findProject(context.db, existing.id));

    const id = randomUUID();
    const hub = await context.hubs.open(id);
    let isKept = false;
    try {
      const remote = { ...origin, credential, usesServerLogin: may(context.actor, "project:add-path") };
      const defaultBranch = await readDefaultBranch(hub, remote);
      await fetchBranches(hub, remote);
      const name =
        input.name ||
        origin.source
          .replace(/\/?\.git$/, "")
          .split(/[/:]/)
          .at(-1) ||
        "project";
      const sealedCredential = credential && context.vault.seal(JSON.stringify(credential));
      const project = await createProject(context, { ...origin, id, name, defaultBranch, sealedCredential });
      isKept = project.id === id;
      return toProjectView(project);
    } finally {
      if (!isKept) await context.hubs.remove(id);
    }
  },
});
