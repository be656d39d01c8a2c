import type { IncomingMessage } from "node:http";
import { parse } from "cookie";
import type { CookiesOptions } from "next-auth";
import type { Secrets } from "./secrets";

export const SESSION_SECONDS = 30 * 24 * 60 * 60;

export function cookiesOf(request: IncomingMessage) {
  return parse(request.headers.cookie ?? "");
}

function sessionCookieName({ cookiePrefix }: Secrets): string {
  return `${cookiePrefix}.session`;
}

export function cookieSettings(secrets: Secrets, origin: string): Partial<CookiesOptions> {
  const options = { httpOnly: true, sameSite: "lax", path: "/", secure: origin.startsWith("https:") } as const;
  return {
    sessionToken: { name: sessionCookieName(secrets), options },
    csrfToken: { name: `${secrets.cookiePrefix}.csrf`, options },
    callbackUrl: { name: `${secrets.cookiePrefix}.callback`, options },
  };
}

/** The id of the user whom the request's cookie names. */
export async function readSession(request: IncomingMessage, secrets: Secrets): Promise<string | null> {
  const token = cookiesOf(request)[sessionCookieName(secrets)];
  if (!token) return null;
  const { decode } = await import("next-auth/jwt");
  const claims = await decode({ token, secret: secrets.sessionSecret }).catch(() => null);
  return claims?.sub ?? null;
}
