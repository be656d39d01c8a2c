import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hashPassword, verifyPassword } from "@/server/auth/password";
import { loadSecrets } from "@/server/auth/secrets";
import { createVault } from "@/server/auth/vault";
import { temporaryFolder } from "../support";

const vault = createVault(randomBytes(32));

test("the vault gives back any text, and never seals it the same way twice", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    expect(vault.open(vault.seal(text))).toBe(text);
    expect(vault.seal(text)).not.toBe(vault.seal(text));
  });
  fc.assert(property, { seed: 1 });
});

test("the vault refuses another key, a changed byte and a cut value", () => {
  const sealed = vault.seal("value");
  const changed = Buffer.from(sealed, "base64").map((byte, index) => (index === 30 ? byte ^ 1 : byte));
  expect(() => createVault(randomBytes(32)).open(sealed)).toThrow("secret-key");
  expect(() => vault.open(Buffer.from(changed).toString("base64"))).toThrow("cannot be decrypted");
  expect(() => vault.open(sealed.slice(0, 24))).toThrow("cannot be decrypted");
});

test("a password matches its salted hash however its accents are composed, and no other does", async () => {
  const [hash, again] = await Promise.all([hashPassword("caf\u00e9 noir"), hashPassword("caf\u00e9 noir")]);
  expect(hash).not.toBe(again);
  expect(await verifyPassword("cafe\u0301 noir", hash)).toBe(true);
  expect(await verifyPassword("cafe noir", hash)).toBe(false);
});

test("secrets stay the same for one data folder, and differ between two", () => {
  const home = temporaryFolder();
  const secrets = loadSecrets(home);
  expect(loadSecrets(home)).toEqual(secrets);
  for (const [name, other] of Object.entries(loadSecrets(temporaryFolder()))) expect(other).not.toEqual(secrets[name]);
});

test("an emptied token file is refused, as it would let an empty token in", () => {
  const home = temporaryFolder();
  writeFileSync(join(home, "owner-token"), "\n");
  expect(() => loadSecrets(home)).toThrow(/owner-token holds fewer than/);
});
