import type { OAuthConfig } from "next-auth/providers/oauth";
import type { Claims } from "@/core/sign-in";
import type { SignInProvider } from "../database/generated/client";
import type { Vault } from "../services";
import { readGitHubClaims, readOidcClaims } from "./claims";

export const DEFAULT_ISSUERS = { github: "https://github.com", google: "https://accounts.google.com" } as const;

export const discoveryUrl = (issuer: string) => `${issuer}/.well-known/openid-configuration`;

type Config = OAuthConfig<{ sub: string }>;
type Keep = (claims: Claims) => { sub: string };

function gitHub({ issuer, allowedGroups, extraScopes }: SignInProvider, keep: Keep): Partial<Config> {
  const api = issuer === DEFAULT_ISSUERS.github ? "https://api.github.com" : `${issuer}/api/v3`;
  const wantsGroups = allowedGroups.length > 0;
  const scope = ["read:user", "user:email", ...(wantsGroups ? ["read:org"] : []), ...extraScopes].join(" ");
  return {
    issuer: `${issuer}/login/oauth`,
    authorization: { url: `${issuer}/login/oauth/authorize`, params: { scope } },
    token: `${issuer}/login/oauth/access_token`,
    checks: ["state"],
    userinfo: {
      request: async ({ tokens }) => keep(await readGitHubClaims(api, tokens.access_token ?? "", wantsGroups)),
    },
  };
}

function openId(provider: SignInProvider, keep: Keep): Partial<Config> {
  return {
    wellKnown: discoveryUrl(provider.issuer),
    authorization: { params: { scope: ["openid", "email", "profile", ...provider.extraScopes].join(" ") } },
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    userinfo: {
      async request({ client, tokens }) {
        // next-auth's type for it omits the methods of the token set that it passes.
        const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const userInfo = client.issuer.metadata.userinfo_endpoint ? await client.userinfo(tokenSet) : {};
        return keep(readOidcClaims(provider, tokenSet.claims(), userInfo));
      },
    },
  };
}

/** `onClaims` hears what the provider has said of the person, once next-auth has checked its answer. */
export function oauthConfig(provider: SignInProvider, vault: Vault, onClaims: (claims: Claims) => void): Config {
  const keep: Keep = (claims) => {
    onClaims(claims);
    return { sub: claims.subject };
  };
  return {
    ...(provider.kind === "github" ? gitHub : openId)(provider, keep),
    id: provider.id,
    name: provider.label,
    type: "oauth",
    clientId: provider.clientId,
    clientSecret: vault.open(provider.sealedSecret),
    httpOptions: { timeout: 15_000 },
    profile: ({ sub }) => ({ id: sub }),
  };
}
