import { randomInt } from "node:crypto";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { nameSchema } from "../account/fields";
import { requireBrowser } from "../account/sessions";
import type { Actor } from "../auth/actor";
import { createLimit } from "../auth/rate-limit";
import { isSameSecret, randomToken } from "../auth/secrets";
import { defineOperation, parseInput } from "../operation";
import type { Platform } from "../services";
import { createToken, tokenTermsSchema } from "./create";

/** A command that waits for a person to let it in. The person types `code`; only the command knows `secret`. */
interface Login {
  name: string;
  address: string;
  secret: string;
  token?: Promise<string>;
}

/** No vowels, so no words, and nothing that looks like a digit. */
const CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ";
const CODE_LENGTH = 8;

const logins = new LRUCache<string, Login>({ max: 1_000, ttl: 10 * 60_000 });
const guesses = createLimit(20);

const codeSchema = z
  .string()
  .max(50)
  .transform((text) => text.toUpperCase().replace(/[^A-Z0-9]/g, ""));

export function startLogin({ config }: Platform, input: unknown, address: string) {
  const { name } = parseInput(z.object({ name: nameSchema }), input);
  const code = Array.from({ length: CODE_LENGTH }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join("");
  const secret = randomToken();
  logins.set(code, { name, address, secret });
  // The code is not in the link, so that a link sent by someone else cannot be approved with one click.
  return { url: `${config.publicUrl}/authorize`, code: `${code.slice(0, 4)}-${code.slice(4)}`, secret };
}
export type StartedLogin = ReturnType<typeof startLogin>;

/** The token, once, when the login has been approved. Null until then. */
export async function collectLogin(_platform: Platform, input: unknown): Promise<{ token: string | null }> {
  const { code, secret } = parseInput(z.object({ code: codeSchema, secret: z.string() }), input);
  const login = logins.get(code);
  if (!login || !isSameSecret(secret, login.secret)) {
    throw new UserError("not_found", "The sign-in was not approved within 10 minutes. Start it again.");
  }
  if (login.token) logins.delete(code);
  return { token: (await login.token) ?? null };
}

async function findWaiting(actor: Actor, code: string): Promise<Login> {
  const { id } = requireBrowser(actor);
  await guesses.spend(id);
  const login = logins.get(code);
  if (!login || login.token) throw new UserError("not_found", "No command is waiting with that code.");
  await guesses.refund(id);
  return login;
}

export const describeLogin = defineOperation({
  permission: "account:manage",
  input: z.object({ code: codeSchema }),
  async run({ actor }, { code }) {
    const { name, address } = await findWaiting(actor, code);
    return { code, name, address };
  },
});

export const approveLogin = defineOperation({
  permission: "account:manage",
  input: tokenTermsSchema.extend({ code: codeSchema }),
  async run(context, { code, ...terms }) {
    const login = await findWaiting(context.actor, code);
    login.token ??= createToken(context, { ...terms, name: login.name }).then(({ token }) => token);
    await login.token;
  },
});
