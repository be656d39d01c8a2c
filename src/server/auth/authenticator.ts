import type { IncomingMessage } from "node:http";
import { userInfo } from "node:os";
import { UserError } from "@/core/errors";
import { clientAddress } from "../http/client-address";
import type { Platform } from "../services";
import { identifyWorker } from "../worker-token/grant";
import type { Actor } from "./actor";
import { refuseCrossOrigin } from "./origin";
import { isSameSecret, type Secrets } from "./secrets";
import { findSessionActor } from "./session";
import { findTokenActor, TOKEN_PREFIX } from "./token-actor";

export interface Authenticator {
  /** By the token, which a socket hands in itself, or else by the session cookie. Null for a stranger. */
  identify(request: IncomingMessage, token?: unknown): Promise<Actor | null>;
  /** Refuses strangers, and workers at a door for people or the other way round. */
  admit(door: "person" | "worker", request: IncomingMessage, token?: unknown): Promise<Actor>;
}

/** Git sends a token as the password of Basic authentication. */
function tokenInHeader({ headers }: IncomingMessage): string | undefined {
  const [, scheme, value = ""] = /^(bearer|basic) +(\S+)$/i.exec(headers.authorization ?? "") ?? [];
  if (!scheme) return undefined;
  if (scheme.toLowerCase() === "bearer") return value;
  const pair = Buffer.from(value, "base64").toString();
  return pair.slice(pair.indexOf(":") + 1);
}

function ownerName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a uid that has no name.
    return "owner";
  }
}

export function createAuthenticator(platform: Platform, secrets: Secrets): Authenticator {
  const { db, config } = platform;
  const owner: Actor = { kind: "owner", id: null, name: ownerName() };

  async function findActor(request: IncomingMessage, token: unknown, address: string): Promise<Actor | null> {
    if (typeof token === "string") {
      if (token.startsWith(TOKEN_PREFIX)) return findTokenActor(platform, token, address);
      const worker = await identifyWorker(db, secrets.workerToken, token);
      if (worker) return worker;
      if (isSameSecret(token, secrets.ownerToken)) return owner;
    }
    // An unknown token does not end here: it may be the password of a proxy in front of the server.
    const person = await findSessionActor(db, request, secrets);
    if (person) refuseCrossOrigin(request, config.publicUrl);
    return person;
  }

  async function identify(request: IncomingMessage, token: unknown = tokenInHeader(request)): Promise<Actor | null> {
    const address = clientAddress(request, config);
    const actor = await findActor(request, token, address);
    return actor && { ...actor, address };
  }

  return {
    identify,
    async admit(door, request, token) {
      const actor = await identify(request, token);
      if (!actor)
        throw new UserError(
          "unauthenticated",
          "Sign in, or send a token that this server issued and that still holds.",
        );
      if ((actor.kind === "worker") === (door === "worker")) return actor;
      throw new UserError(
        "forbidden",
        door === "worker" ? "This needs the worker token." : "The worker token is for workers only.",
      );
    },
  };
}
