import { createHash, hkdfSync, randomBytes, timingSafeEqual } from "node:crypto";
import { UserError } from "@/core/errors";
import { readIfPresent, writePrivateFile } from "@/node/files";
import { homePaths } from "@/node/home";

const SHORTEST_SECRET = 32;

export interface Secrets {
  ownerToken: string;
  workerToken: string;
  vaultKey: Buffer;
  sessionSecret: string;
  /** Browsers share cookies among the ports of a host, so each server has names of its own. */
  cookiePrefix: string;
}

export function randomToken(): string {
  return randomBytes(32).toString("hex");
}

export function isSameSecret(given: string, expected: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

function readOrCreate(path: string): string {
  const stored = readIfPresent(path)?.trim();
  if (stored === undefined) {
    const secret = randomToken();
    writePrivateFile(path, `${secret}\n`);
    return secret;
  }
  if (stored.length >= SHORTEST_SECRET) return stored;
  const advice = "Restore it from a backup, or delete it to get a new one.";
  throw new UserError("bad_input", `${path} holds fewer than ${SHORTEST_SECRET} characters. ${advice}`);
}

/** Only for the holder of the data folder's lock. */
export function loadSecrets(home: string): Secrets {
  const paths = homePaths(home);
  const key = readOrCreate(paths.secretKey);
  const derive = (purpose: string) => Buffer.from(hkdfSync("sha256", key, "", purpose, 32));
  return {
    ownerToken: readOrCreate(paths.ownerToken),
    workerToken: readOrCreate(paths.workerToken),
    vaultKey: derive("vault"),
    sessionSecret: derive("session").toString("hex"),
    cookiePrefix: `ralph-fleet-${derive("cookie name").toString("hex", 0, 4)}`,
  };
}
