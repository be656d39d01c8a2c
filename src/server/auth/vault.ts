import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { UserError } from "@/core/errors";
import type { Vault } from "../services";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A sealed value is base64 of nonce, tag and ciphertext. */
export function createVault(key: Buffer): Vault {
  return {
    seal(text) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, key, nonce);
      const body = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
      return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
    },
    open(sealed) {
      const bytes = Buffer.from(sealed, "base64");
      const bodyStart = NONCE_BYTES + TAG_BYTES;
      try {
        const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
        decipher.setAuthTag(bytes.subarray(NONCE_BYTES, bodyStart));
        return Buffer.concat([decipher.update(bytes.subarray(bodyStart)), decipher.final()]).toString("utf8");
      } catch (cause) {
        const advice = "Restore the data folder's secret-key file from a backup, or enter the value again.";
        throw new UserError("conflict", `A stored value cannot be decrypted with this key. ${advice}`, { cause });
      }
    },
  };
}
