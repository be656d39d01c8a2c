import { z } from "zod";
import { UserError } from "@/core/errors";
import { FORGE_KINDS, FORGE_LABELS, type ForgeAddress, guessForge } from "@/core/forge/address";
import { recordAudit } from "../audit/record";
import { may } from "../auth/actor";
import { randomToken } from "../auth/secrets";
import type { Project } from "../database/generated/client";
import { tokenSchema } from "../hub/credential";
import { type Context, defineOperation } from "../operation";
import { findProject } from "../project/find";
import { remoteOf } from "../project/remote-of";
import { readOwnAccess } from "./access";
import { type ForgeConnection, findConnection, guardOf } from "./connection";
import { ForgeError } from "./transport";

const inputSchema = z.object({
  projectId: z.string(),
  kind: z.enum(FORGE_KINDS).optional(),
  url: z
    .url({ protocol: /^https?$/, error: "Give the forge's address, such as https://git.example.com" })
    .max(500)
    .refine((url) => !/[@?#]/.test(url), "Give only the address, with no user, password or query")
    .transform((url) => url.replace(/(\/api\/v\d)?\/*$/, ""))
    .optional(),
  repository: z
    .string()
    .trim()
    .max(500)
    .regex(/^(?!\.+\/)[\w.-]+(\/(?!\.+(\/|$))[\w.-]+)+$/, 'Give the repository as "team/shop"')
    .optional(),
  /** Without one, the token that the project has for this site is used. */
  token: tokenSchema.optional(),
});

function chooseAddress(project: Project, earlier: ForgeAddress | null, given: Partial<ForgeAddress>): ForgeAddress {
  const known = earlier ?? guessForge(project.source);
  const url = given.url ?? known?.url;
  const repository = given.repository ?? known?.repository;
  if (!url || !repository) throw new UserError("bad_input", "Give the forge's address and the repository's name.");
  const kind = given.kind ?? (url === known?.url ? known.kind : guessForge(`${url}/${repository}`)?.kind);
  if (!kind) throw new UserError("bad_input", `Say which kind of forge ${url} is: ${FORGE_KINDS.join(", ")}.`);
  if (kind !== "gitlab" && repository.split("/").length !== 2) {
    throw new UserError("bad_input", `On ${FORGE_LABELS[kind]}, a repository's name has two parts, as in "team/shop".`);
  }
  return { kind, url, repository };
}

/** A stored token goes only to the site that it was given for. */
function storedToken(context: Context, project: Project, earlier: ForgeConnection | null, url: string): string {
  if (earlier?.url === url) return earlier.token;
  const { credential } = remoteOf(context, project);
  if (credential?.kind === "token" && guessForge(project.source)?.url === new URL(url).origin) return credential.token;
  throw new UserError("bad_input", `Give an access token for ${url}.`);
}

async function tryOut(connection: ForgeConnection): Promise<string> {
  const { login, mayPush } = await readOwnAccess(connection).catch((error) => {
    if (error instanceof ForgeError && error.isPassing) throw error;
    const cause =
      error instanceof UserError ? error.message : `It does not answer as ${FORGE_LABELS[connection.kind]} does`;
    const advice = "Check the kind, the address, the repository and the token.";
    throw new UserError(
      "bad_input",
      `${connection.repository} could not be read. ${cause.replace(/\.$/, "")}. ${advice}`,
    );
  });
  if (!mayPush) throw new UserError("bad_input", `That token may not push to ${connection.repository}.`);
  return login;
}

/** Tries the connection before it is stored. The webhook's secret is shown when it is made, and never again. */
export const connectForge = defineOperation({
  permission: "project:configure",
  input: inputSchema,
  async run(context, { projectId, token: givenToken, ...given }) {
    const { db, vault, bus, actor } = context;
    const project = await findProject(db, projectId);
    const earlier = await findConnection(context, projectId);
    const address = chooseAddress(project, earlier, given);
    const token = givenToken ?? storedToken(context, project, earlier, address.url);
    const webhookSecret = earlier?.webhookSecret ?? randomToken();
    const mayBePrivate = may(actor, "server:configure") || (earlier?.url === address.url && earlier.mayBePrivate);
    const login = await tryOut({ ...address, projectId, token, webhookSecret, ...guardOf(db, mayBePrivate) });
    const sealed = { sealedToken: vault.seal(token), sealedWebhookSecret: vault.seal(webhookSecret) };
    const row = { ...address, ...sealed, login, mayBePrivate };
    await db.$transaction(async (tx) => {
      await tx.forge.upsert({ where: { projectId }, create: { projectId, ...row }, update: row });
      const before = earlier ? { kind: earlier.kind, url: earlier.url, repository: earlier.repository } : {};
      const summary = `Connected ${address.url}/${address.repository} as ${login}`;
      await recordAudit(tx, actor, {
        action: "forge.connected",
        summary,
        projectId,
        data: { before, after: { ...address } },
      });
    });
    bus.emit("changed", "pulls");
    return { ...address, login, webhookSecret: earlier ? null : webhookSecret };
  },
});
