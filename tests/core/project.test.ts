import fc from "fast-check";
import { expect, test } from "vitest";
import { findMissingTools } from "@/core/project/missing-tools";
import { secretsInFile } from "@/core/project/secrets";
import { resolveSubmoduleUrl } from "@/server/hub/fetch-content";

const valuesIn = (content) =>
  secretsInFile({ path: "file", base64: Buffer.from(content).toString("base64") }).map(({ value }) => value);

const ENV = `# Local settings
NODE_ENV=development
PUBLIC_URL=https://shop.example.com/basket
POSTGRES_PASSWORD=postgres
DATABASE_URL=postgres://postgres:postgres@localhost/shop
export API_KEY="with a space" # from the console
SMTP_PASS=hunter2hunter2 # rotated
VENDOR=0a1b2c3d4e5f60718293
`;

test.each([
  ["as it is", ENV],
  ["with a BOM and CRLF", `\uFEFF${ENV.replaceAll("\n", "\r\n")}`],
  ["as UTF-16", Buffer.from(`\uFEFF${ENV}`, "utf16le")],
])("the secrets of a .env are its credentials alone: %s", (_name, content) => {
  expect(valuesIn(content)).toEqual(["with a space", "hunter2hunter2", "0a1b2c3d4e5f60718293"]);
});

test.each([
  ['{"type":"service_account","client_secret":"plain-words"}', "plain-words"],
  ["//registry.example.com/:_authToken=abcdefgh-ijkl", "abcdefgh-ijkl"],
  ["database:\n  password: correct horse\n", "correct horse"],
  [
    "-----BEGIN KEY-----\nQUJDREVGR0hJSktMTU5PUDEy\nQUJDREVGR0hJSktMTU5PUDM0==\n-----END KEY-----\n",
    "QUJDREVGR0hJSktMTU5PUDM0==",
  ],
  ["just one passphrase\n", "just one passphrase"],
])("a secret is found in %j", (content, value) => expect(valuesIn(content)).toContain(value));

test("any bytes can be a secret file, and no name shows a value", () => {
  const lines = fc.array(fc.oneof(fc.base64String({ minLength: 20 }), fc.string()));
  const property = fc.property(lines, (content) => {
    const secrets = secretsInFile({ path: "file", base64: Buffer.from(content.join("\n")).toString("base64") });
    for (const { name } of secrets) for (const { value } of secrets) expect(name).not.toContain(value.slice(0, 16));
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["/bin/sh: 1: pnpm: not found", "pnpm", "npm install -g pnpm"],
  ["db | bash: line 2: initdb: command not found", "initdb", "postgresql"],
  ["Error: spawn ffmpeg ENOENT", "ffmpeg", "PATH"],
  ["ModuleNotFoundError: No module named 'flask'", "flask", "set-up"],
])("a missing tool is read from %j", (output, name, fix) => {
  expect(findMissingTools(`before\n${output}\nGET /user: 404 not found`)).toEqual([
    { name, fix: expect.stringContaining(fix) },
  ]);
});

test.each([
  ["https://example.com/team/shop.git", "https://example.com/team/parts.git"],
  ["git@example.com:team/shop.git", "git@example.com:team/parts.git"],
  ["/srv/shop", "/srv/parts.git"],
])("a relative submodule address is taken from %s", (parent, url) => {
  expect(resolveSubmoduleUrl(parent, "../parts.git")).toBe(url);
});
