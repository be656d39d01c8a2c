import { isModelCredential } from "../agents";
import { looksSecret } from "../secrets/looks-secret";
import { MIN_SECRET_CHARS } from "../secrets/redact";
import type { SecretFile } from "./files";

export interface Secret {
  /** What a person calls it. Safe to show. */
  name: string;
  value: string;
}

/** Each is compared with all output, and a bundle of certificates has thousands of lines. */
const MAX_SECRETS_PER_FILE = 200;

/** `NAME=value` and `"name": "value"`, as in .env, .npmrc, INI, YAML and JSON. */
const ASSIGNMENT = /([\w.-]{1,200})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s{[].*))/g;

/** What development set-ups use in place of a secret. Guarding these would refuse ordinary code. */
const PLACEHOLDER = /^(postgres(ql)?|password|changeme|development|production|localhost|minioadmin)$/i;

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value.trim());
}

function looksRandom(word: string): boolean {
  const isMixed = (part: string) => part.length >= 16 && /\d/.test(part) && /[a-z]/i.test(part);
  return /^[\w+/=.-]+$/.test(word) && word.split(/[._-]/).some(isMixed);
}

function decode(base64: string): string {
  const bytes = Buffer.from(base64, "base64");
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

/** The values in a file that look like credentials. `PORT=3000` beside them is nobody's secret. */
export function secretsInFile({ path, base64 }: SecretFile): Secret[] {
  const text = decode(base64);
  const found = new Map<string, string>();
  const assignments = [...text.matchAll(ASSIGNMENT)];
  for (const [, key = "", doubleQuoted, singleQuoted, bare] of assignments) {
    const value = (doubleQuoted ?? singleQuoted ?? bare?.replace(/\s#.*/, "") ?? "").trim();
    const inUrl = /:\/\/[^\s/:@]*:([^\s/@]+)@/.exec(value)?.[1];
    if (inUrl && isPlaceholder(inUrl)) continue;
    const name = `${key} in ${path}`;
    // A line of base64 that ends in "==" reads like an assignment, whose name must not be shown.
    if (!value.startsWith("=") && (looksSecret(key, value) || looksRandom(value))) found.set(value, name);
    for (const part of [inUrl ?? "", ...value.split(/\\n|\s/)]) if (looksRandom(part)) found.set(part, name);
  }
  // A key in PEM form, or a token by itself.
  for (const line of text.split("\n").map((each) => each.trim())) {
    if (looksRandom(line) && !/=[^=]/.test(line)) found.set(line, path);
  }
  if (assignments.length === 0 && !text.trim().includes("\n")) found.set(text.trim(), path);
  return [...found]
    .filter(([value]) => value.length >= MIN_SECRET_CHARS && !isPlaceholder(value))
    .slice(0, MAX_SECRETS_PER_FILE)
    .map(([value, name]) => ({ name, value }));
}

/** Not a model's key, which the set-up and checks never get, and an agent only through the gateway. */
export function isProjectSecret({ name, isSecret }: { name: string; isSecret: boolean }): boolean {
  return isSecret && !isModelCredential(name);
}

export function holdsSecrets(job: { variables: { name: string; isSecret: boolean }[]; files: SecretFile[] }): boolean {
  return job.files.length > 0 || job.variables.some(isProjectSecret);
}

/** All that is redacted from a job's output. */
export function secretsOf(variables: (Secret & { isSecret: boolean })[], files: SecretFile[]): Secret[] {
  return [
    ...variables.filter(({ name, isSecret }) => isSecret || isModelCredential(name)),
    ...files.flatMap(secretsInFile),
  ];
}
