import type { IncomingMessage } from "node:http";
import type { AuthOptions } from "next-auth";
import { type Claims, CONNECT_PATH } from "@/core/sign-in";
import { endSession, recordRefusal } from "../account/sessions";
import { createSignIn } from "../account/sign-in";
import type { SignInProvider } from "../database/generated/client";
import { clientAddress } from "../http/client-address";
import { explain } from "../http/respond";
import type { Platform } from "../services";
import { admit } from "../sso/admit";
import { connectProvider } from "../sso/connect";
import { oauthConfig } from "../sso/oauth-config";
import type { Secrets } from "./secrets";
import { cookieSettings, cookiesOf, findSessionActor, SESSION_SECONDS } from "./session";

/** Makes next-auth's options for one request, with `provider` if the request is about one. */
export function createAuthOptions(platform: Platform, secrets: Secrets) {
  const { db, config, logger, vault } = platform;
  const signIn = createSignIn(platform);

  return (request: IncomingMessage, origin: string, provider: SignInProvider | null) => {
    const address = clientAddress(request, config);
    const cookies = cookieSettings(secrets, origin);
    const learned: { claims?: Claims; sessionId?: string | null; failure?: string } = {};

    async function signInWithPassword(given: Record<string, string> | undefined) {
      learned.sessionId = await signIn(given, address).catch((error) => {
        // The page gets this error's message.
        throw new Error(explain(error, logger).message);
      });
      return learned.sessionId ? { id: learned.sessionId } : null;
    }

    /** True, or where to send the browser without a new session. */
    async function arriveFrom(provider: SignInProvider, claims: Claims): Promise<true | string> {
      const isConnecting = cookiesOf(request)[cookies.callbackUrl.name] === origin + CONNECT_PATH;
      const person = isConnecting ? await findSessionActor(db, request, secrets) : null;
      if (person) {
        const identity = { providerId: provider.id, subject: claims.subject, userId: person.id };
        const isTheirs = await db.$transaction((tx) => connectProvider(tx, { ...person, address }, identity));
        return `${origin}/account?tab=sign-in${isTheirs ? "" : "&error=AlreadyConnected"}`;
      }
      const outcome = await admit(platform, { provider, claims, address });
      if ("refusal" in outcome) return `${origin}/login?error=${outcome.refusal}`;
      learned.sessionId = outcome.sessionId;
      return true;
    }

    const options: AuthOptions = {
      providers: [
        {
          ...{ id: "credentials", type: "credentials", name: "Password" },
          credentials: { email: {}, password: {} },
          authorize: signInWithPassword,
        },
        ...(provider ? [oauthConfig(provider, vault, (claims) => Object.assign(learned, { claims }))] : []),
      ],
      secret: secrets.sessionSecret,
      session: { strategy: "jwt", maxAge: SESSION_SECONDS },
      cookies,
      pages: { signIn: "/login", error: "/login" },
      callbacks: {
        async signIn() {
          if (!provider || !learned.claims) return Boolean(learned.sessionId);
          return arriveFrom(provider, learned.claims).catch((error) => {
            logger.error({ err: error }, "A sign-in failed");
            return `${origin}/login?error=Callback`;
          });
        },
        jwt: ({ token, user }) => (user ? { sub: learned.sessionId ?? undefined } : token),
        // Only back to a page of this server.
        redirect: ({ url }) => {
          const target = URL.parse(url, origin);
          return target?.origin === origin ? target.href : origin;
        },
      },
      events: {
        async signOut() {
          const person = await findSessionActor(db, request, secrets);
          if (person?.sessionId) await endSession(platform, { ...person, address }, person.id, person.sessionId);
        },
      },
      logger: {
        error(code, details) {
          const { message } = details instanceof Error ? details : details.error;
          learned.failure ??= String(message).replace(/\p{C}/gu, " ").slice(0, 200);
          logger[provider ? "warn" : "info"]({ code, cause: message }, "A sign-in failed");
        },
        warn: (code) => logger.info(code),
      },
    };

    /** For an answer of the provider that never got as far as naming a person. */
    async function recordFailure(): Promise<void> {
      if (!provider || learned.claims) return;
      const reason = `the provider's answer was not valid (${learned.failure ?? "no reason given"})`;
      await recordRefusal(db, { email: null, method: provider.id, address }, reason);
    }
    return { options, recordFailure };
  };
}
