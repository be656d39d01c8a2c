import type { IncomingMessage } from "node:http";
import { parse } from "cookie";
import type { CookiesOptions } from "next-auth";
import type { Database } from "../database/client";
import type { UserActor } from "./actor";
import { unexpired } from "./issued-secret";
import type { Secrets } from "./secrets";
import { findUserActor } from "./user-actor";

export const SESSION_SECONDS = 30 * 24 * 60 * 60;

export function cookiesOf(request: IncomingMessage) {
  return parse(request.headers.cookie ?? "");
}

export function cookieSettings({ cookiePrefix }: Secrets, origin: string): CookiesOptions {
  const options = { httpOnly: true, sameSite: "lax", path: "/", secure: origin.startsWith("https:") } as const;
  const cookie = (name: string) => ({ name: `${cookiePrefix}.${name}`, options });
  return {
    sessionToken: cookie("session"),
    csrfToken: cookie("csrf"),
    callbackUrl: cookie("callback"),
    pkceCodeVerifier: cookie("pkce"),
    state: cookie("state"),
    nonce: cookie("nonce"),
  };
}

/** The cookie holds only the id of a Session row, so deleting the row ends every copy of it. */
export async function findSessionActor(
  db: Database,
  request: IncomingMessage,
  secrets: Secrets,
): Promise<UserActor | null> {
  const token = cookiesOf(request)[cookieSettings(secrets, "").sessionToken.name];
  if (!token) return null;
  const { decode } = await import("next-auth/jwt");
  const sessionId = (await decode({ token, secret: secrets.sessionSecret }).catch(() => null))?.sub;
  if (!sessionId) return null;
  const user = await findUserActor(db, { sessions: { some: { id: sessionId, ...unexpired() } } });
  return user && { ...user, sessionId };
}
