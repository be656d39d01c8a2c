import { looksSecret } from "./looks-secret";
import { REDACTED } from "./redact";

const WORD = /(?:bearer[ \t]+)?[^\s"'`]+(?:(?<==)(?:"[^"]*"|'[^']*'))?/gi;
/** `NAME=value` and `--name=value`. A value that starts with $ only names a variable. */
const ASSIGNMENT = /^([\w-]{1,100})=["']?([^$"'].*)$/s;

function maskWord(word: string): string {
  const [, name, value = ""] = ASSIGNMENT.exec(word) ?? [];
  if (name && looksSecret(name.replaceAll("-", "_"), value)) return `${name}=${REDACTED}`;
  return looksSecret("", word) ? REDACTED : word;
}

/** For text that is kept for good: hides what looks like a credential, such as a key that was typed into a command. */
export function maskSecrets(text: string): string {
  return /PRIVATE KEY-----/.test(text) ? REDACTED : text.replace(WORD, maskWord);
}
