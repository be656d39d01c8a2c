export const PROVIDER_KINDS = ["oidc", "github", "google"] as const;
export type ProviderKind = (typeof PROVIDER_KINDS)[number];

/** Where a provider sends someone back who wants to tie it to the account that they are signed in to. */
export const CONNECT_PATH = "/account?tab=sign-in&connecting";

/** Why a provider's word was not enough. Only the code travels in the address, so a link cannot put words on the page. */
export const SIGN_IN_REFUSALS = {
  Unverified: "The provider has not verified an email address for this account.",
  NotInvited: "This account has no access here. Ask an admin for an invitation.",
  Deactivated: "This account is deactivated.",
  OtherIdentity: "The account with this email address is tied to another account at the provider.",
  AlreadyConnected: "This account at the provider is tied to someone else here.",
} as const;
export type SignInRefusal = keyof typeof SIGN_IN_REFUSALS;

/** What a provider vouches for. */
export interface Claims {
  subject: string;
  name: string | null;
  /** In lower case, the main one first. An address that the provider has not verified is never among them. */
  verifiedEmails: string[];
  /** For the audit history alone. */
  statedEmail: string | null;
  groups: string[];
  /** Null: those of the verified addresses. Google names the one that an organisation manages. */
  domains: string[] | null;
}

/** The address under which an admin's allowance lets this person make an account, if it does. */
export function allowedEmail(
  { verifiedEmails, groups, domains }: Claims,
  { allowedDomains, allowedGroups }: { allowedDomains: string[]; allowedGroups: string[] },
): string | undefined {
  const allowed = allowedDomains.filter((domain) => domains?.includes(domain) ?? true);
  const byDomain = verifiedEmails.find((email) => allowed.includes(email.slice(email.lastIndexOf("@") + 1)));
  return byDomain ?? (groups.some((group) => allowedGroups.includes(group)) ? verifiedEmails[0] : undefined);
}
