import { z } from "zod";
import type { Claims } from "@/core/sign-in";
import { emailSchema, nameSchema } from "../account/fields";
import type { SignInProvider } from "../database/generated/client";

const email = emailSchema.nullable().catch(null);
const name = nameSchema.nullable().catch(null);
/** Some providers send the word in place of the boolean. */
const isTrue = (value: unknown) => value === true || value === "true";

/** Providers differ in which of the two holds the address and the groups. */
export function readOidcClaims(
  { kind, groupsClaim }: Pick<SignInProvider, "kind" | "groupsClaim">,
  idToken: Record<string, unknown>,
  userInfo: Record<string, unknown>,
): Claims {
  const all = { ...userInfo, ...idToken };
  // An address counts only with a mark in the same document. xms_edov is Microsoft Entra's.
  const verified = [idToken, userInfo].filter((source) => isTrue(source.email_verified) || isTrue(source.xms_edov));
  return {
    subject: z.string().min(1).max(255).parse(idToken.sub),
    name: name.parse(all.name),
    verifiedEmails: verified.flatMap((source) => email.parse(source.email) ?? []),
    statedEmail: email.parse(all.email),
    groups: [all[groupsClaim]].flat().filter((group) => typeof group === "string"),
    domains: kind === "google" ? [all.hd].filter((domain) => typeof domain === "string") : null,
  };
}

const gitHubUser = z.object({ id: z.number(), login: z.string(), name });
const gitHubEmails = z.array(z.object({ email, primary: z.boolean(), verified: z.boolean() }));
const gitHubOrganization = z.object({ login: z.string() });
const gitHubTeams = z.array(z.object({ slug: z.string(), organization: gitHubOrganization }));

/** Groups are organisations, and teams as "organisation/team", in lower case. */
export async function readGitHubClaims(api: string, accessToken: string, wantsGroups: boolean): Promise<Claims> {
  async function get<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema>> {
    const headers = { authorization: `Bearer ${accessToken}`, accept: "application/vnd.github+json" };
    const response = await fetch(`${api}${path}?per_page=100`, { headers, signal: AbortSignal.timeout(10_000) });
    if (!response.ok) throw new Error(`GitHub answered ${path} with status ${response.status}`);
    return schema.parse(await response.json());
  }
  const [user, emails, organizations, teams] = await Promise.all([
    get("/user", gitHubUser),
    get("/user/emails", gitHubEmails),
    wantsGroups ? get("/user/orgs", z.array(gitHubOrganization)) : [],
    wantsGroups ? get("/user/teams", gitHubTeams) : [],
  ]);
  emails.sort((a, b) => Number(b.primary) - Number(a.primary));
  return {
    subject: String(user.id),
    name: user.name ?? name.parse(user.login),
    verifiedEmails: emails.flatMap((each) => (each.verified && each.email) || []),
    statedEmail: emails[0]?.email ?? null,
    groups: [
      ...organizations.map(({ login }) => login),
      ...teams.map(({ slug, organization }) => `${organization.login}/${slug}`),
    ].map((group) => group.toLowerCase()),
    domains: null,
  };
}
