import { z } from "zod";
import { messageOf, UserError } from "@/core/errors";
import { isLoopback } from "@/core/network/hosts";
import { PROVIDER_KINDS, type ProviderKind } from "@/core/sign-in";
import { idSchema, nameSchema } from "../account/fields";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import type { Transaction } from "../database/client";
import type { SignInProvider } from "../database/generated/client";
import { defineOperation } from "../operation";
import type { Bus } from "../realtime/bus";
import { DEFAULT_ISSUERS, discoveryUrl } from "./oauth-config";

const word = z
  .string()
  .trim()
  .regex(/^[!-~]{1,1000}$/, "Use one word, without spaces");

const issuerSchema = z
  .url({ protocol: /^https?$/, abort: true, error: "Use an address such as https://login.example.com" })
  .refine((text) => /^https:/i.test(text) || isLoopback(new URL(text).hostname), "Use https")
  .transform((text) => text.replace(/(\/\.well-known\/openid-configuration|\/)$/, ""));

const providerSchema = z.object({
  id: z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,39}$/, "Use lower-case letters, digits and dashes")
    .refine((id) => !["credentials", "password"].includes(id), "That name is taken"),
  kind: z.enum(PROVIDER_KINDS),
  label: nameSchema,
  /** GitHub's is the address of the site. Left out: github.com, or Google's. */
  issuer: issuerSchema.optional(),
  clientId: word,
  /** Left out: the stored one stays. */
  clientSecret: word.optional(),
  extraScopes: z.array(word).max(20).default([]),
  allowedDomains: z
    .array(z.string().trim().toLowerCase().regex(z.regexes.domain, "Use a domain such as example.com"))
    .max(100)
    .default([]),
  allowedGroups: z.array(nameSchema).max(100).default([]),
  groupsClaim: word.default("groups"),
});

function toView({ sealedSecret, kind, ...rest }: SignInProvider) {
  return { ...rest, kind: kind as ProviderKind };
}

/** So that a mistyped address shows now, and not at someone's sign-in. */
async function requireDiscovery(issuer: string): Promise<void> {
  try {
    const response = await fetch(discoveryUrl(issuer), { signal: AbortSignal.timeout(10_000) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    if (!(await response.json()).authorization_endpoint) throw new Error("it names no authorization_endpoint");
  } catch (error) {
    const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
    throw new UserError("bad_input", `Cannot read ${discoveryUrl(issuer)} (${cause}). Check the issuer.`);
  }
}

/** Gives the people whose browsers were signed in through it. */
async function forgetIdentities(tx: Transaction, providerId: string): Promise<string[]> {
  const sessions = await tx.session.findMany({ where: { method: providerId }, distinct: "userId" });
  await tx.session.deleteMany({ where: { method: providerId } });
  await tx.identity.deleteMany({ where: { providerId } });
  return sessions.map(({ userId }) => userId);
}

async function announce(bus: Bus, signedOut: string[]): Promise<void> {
  await Promise.all(signedOut.map((userId) => announceAccessChange(bus, userId)));
  bus.emit("changed", "people");
}

export const listProviders = defineOperation({
  permission: "server:configure",
  input: z.void(),
  run: async ({ db, config }) => ({
    providers: (await db.signInProvider.findMany({ orderBy: { label: "asc" } })).map(toView),
    callbackPrefix: `${config.publicUrl}/api/auth/callback/`,
  }),
});

export const saveProvider = defineOperation({
  permission: "server:configure",
  input: providerSchema,
  async run({ db, bus, vault, actor }, { clientSecret, ...given }) {
    const { id, kind } = given;
    const issuer = given.issuer ?? (kind === "oidc" ? undefined : DEFAULT_ISSUERS[kind]);
    if (!issuer) throw new UserError("bad_input", "issuer: Give the provider's address");
    if (kind === "oidc") await requireDiscovery(issuer);
    const allowedGroups = given.allowedGroups.map((group) => (kind === "github" ? group.toLowerCase() : group));
    const after = { ...given, issuer, allowedGroups };
    const signedOut = await db.$transaction(async (tx) => {
      const before = await tx.signInProvider.findUnique({ where: { id } });
      // Another issuer must not be sent this one's secret, and the same subject means someone else there.
      const isSameIssuer = before?.issuer === issuer && before.kind === kind;
      const sealedSecret = clientSecret ? vault.seal(clientSecret) : isSameIssuer && before.sealedSecret;
      if (!sealedSecret) throw new UserError("bad_input", "clientSecret: Give the client's secret");
      const data = { ...after, sealedSecret };
      await tx.signInProvider.upsert({ where: { id }, create: data, update: data });
      await recordAudit(tx, actor, {
        action: "provider.saved",
        summary: `${before ? "Changed" : "Added"} the sign-in provider ${id}`,
        data: { before: before && toView(before), after },
      });
      return isSameIssuer ? [] : forgetIdentities(tx, id);
    });
    await announce(bus, signedOut);
  },
});

export const removeProvider = defineOperation({
  permission: "server:configure",
  input: z.object({ providerId: idSchema }),
  async run({ db, bus, actor }, { providerId: id }) {
    const signedOut = await db.$transaction(async (tx) => {
      const before = await tx.signInProvider.findUnique({ where: { id } });
      if (!before) throw new UserError("not_found", "There is no such provider.");
      await tx.signInProvider.delete({ where: { id } });
      const summary = `Removed the sign-in provider ${id}`;
      await recordAudit(tx, actor, { action: "provider.removed", summary, data: { before: toView(before) } });
      return forgetIdentities(tx, id);
    });
    await announce(bus, signedOut);
  },
});
