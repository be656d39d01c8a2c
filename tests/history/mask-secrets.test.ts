import fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "@/core/secrets/mask";

test.each([
  ["API_KEY=abcdef agent", "API_KEY=[redacted] agent"],
  ['DB_PASSWORD="two words" make', "DB_PASSWORD=[redacted] make"],
  ["deploy --auth-token=abcdef", "deploy --auth-token=[redacted]"],
  ["curl -H 'Authorization: Bearer abcdefgh1' x", "curl -H 'Authorization: [redacted]' x"],
  ["psql postgres://app:hunter2@db/shop", "psql [redacted]"],
  [`use sk-${"a".repeat(20)}`, "use [redacted]"],
])("%s is masked", (text, masked) => expect(maskSecrets(text)).toBe(masked));

test.each(["API_KEY=$KEY agent", 'TOKEN="$KEY" agent', "PORT=3000 npm test", "Set the secret API_KEY"])(
  "%s stays",
  (text) => expect(maskSecrets(text)).toBe(text),
);

test("a secret assignment is masked among any words", () => {
  const words = fc.array(fc.stringMatching(/^[a-z.=-]{1,8}$/)).map((list) => list.join(" "));
  const property = fc.property(words, words, (before, after) => {
    expect(maskSecrets(`${before} MY_TOKEN=XYZZY123 ${after}`)).not.toContain("XYZZY");
  });
  fc.assert(property, { seed: 1 });
});
