import { randomUUID } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { shellWord } from "@/core/shell";

export const KEY_FILE_PREFIX = "deploy-key-";

export const tokenSchema = z
  .string()
  .trim()
  .max(4_000)
  .regex(/^[!-~]+$/, "Use no spaces or line breaks");

export const credentialSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("token"), username: tokenSchema.optional(), token: tokenSchema }),
  z.object({
    kind: z.literal("key"),
    privateKey: z
      .string()
      .trim()
      .max(20_000)
      .regex(/^-----BEGIN [A-Z ]*PRIVATE KEY-----\s/, "Paste the private key, from its BEGIN line to its END line"),
  }),
]);
export type Credential = z.infer<typeof credentialSchema>;

const isHttp = (source: string) => /^https?:\/\//.test(source);

export function requireFittingCredential(source: string, { kind }: Credential): void {
  if (kind === "token" && !isHttp(source)) throw new UserError("bad_input", "A token needs an https:// address.");
  if (kind === "key" && /^(\/|(?!ssh:)\w+:\/\/)/.test(source)) {
    throw new UserError("bad_input", "A deploy key needs an SSH address, such as git@host:team/shop.git.");
  }
}

const ANSWER = `!answer() { printf 'username=%s\\npassword=%s\\n' "$RALPH_GIT_USERNAME" "$RALPH_GIT_TOKEN"; }; answer`;

/** Git gets the token for the source's own host alone. No helper of the machine's sees it, as one might store it. */
function tokenEnvironment(source: string, username: string, token: string) {
  return {
    GIT_CONFIG_COUNT: "2",
    GIT_CONFIG_KEY_0: "credential.helper",
    GIT_CONFIG_VALUE_0: "",
    GIT_CONFIG_KEY_1: `credential.${new URL(source).origin}.helper`,
    GIT_CONFIG_VALUE_1: ANSWER,
    RALPH_GIT_USERNAME: username,
    RALPH_GIT_TOKEN: token,
  };
}

/** Calls `use` with the variables that make git sign in. The secret is in no command line. */
export async function withCredential<Result>(
  gitDir: string,
  source: string,
  credential: Credential | null,
  use: (environment: Record<string, string>) => Promise<Result>,
): Promise<Result> {
  if (!credential) return use({});
  if (credential.kind === "token") {
    return use(tokenEnvironment(source, credential.username ?? "x-access-token", credential.token));
  }
  const keyFile = `${KEY_FILE_PREFIX}${randomUUID()}`;
  // ssh refuses a key with CRLF, or without its last line break.
  await writeFile(join(gitDir, keyFile), `${credential.privateKey.replaceAll("\r", "")}\n`, { mode: 0o600 });
  const options = [
    ...["BatchMode=yes", "IdentitiesOnly=yes", "IdentityAgent=none", "StrictHostKeyChecking=accept-new"],
    ...["LogLevel=ERROR", `UserKnownHostsFile="${join(gitDir, "known-hosts")}"`],
  ];
  const command = ["ssh", "-F", "/dev/null", "-i", join(gitDir, keyFile), ...options.map((option) => `-o${option}`)];
  try {
    return await use({ GIT_SSH_COMMAND: command.map(shellWord).join(" ") });
  } finally {
    await rm(join(gitDir, keyFile), { force: true });
  }
}
