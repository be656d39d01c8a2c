import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addChecks, beyondMember } from "@/core/member-settings";
import { repositoryKey } from "@/core/project/address";
import { DEFAULT_SETTINGS } from "@/core/settings";
import { allowedEmail } from "@/core/sign-in";
import { networkOf } from "@/server/auth/rate-limit";
import { addressRangesSchema, clientAddress } from "@/server/http/client-address";
import { readOidcClaims } from "@/server/sso/claims";

describe("a client's address", () => {
  const trustedProxies = addressRangesSchema.parse("127.0.0.1, 10.0.0.0/8 fd00::/8");
  const from = (remoteAddress, forwarded) =>
    clientAddress({ socket: { remoteAddress }, headers: { "x-forwarded-for": forwarded } }, { trustedProxies });

  test.each([
    ["192.0.2.1", "198.51.100.1", "192.0.2.1"],
    ["::ffff:127.0.0.1", undefined, "127.0.0.1"],
    ["::ffff:127.0.0.1", "192.0.2.1, 10.1.2.3", "192.0.2.1"],
    ["fd00::1", "[2001:db8::1]:443", "2001:db8::1"],
    ["10.0.0.1", "192.0.2.1:5000", "192.0.2.1"],
    ["10.0.0.1", "<b>", "10.0.0.1"],
  ])("from %s with %s is %s", (peer, forwarded, client) => expect(from(peer, forwarded)).toBe(client));

  test("is never what the client itself put in front", () => {
    const sent = fc.oneof(fc.string(), fc.ipV4(), fc.ipV6());
    fc.assert(
      fc.property(sent, (text) => from("127.0.0.1", `${text}, 192.0.2.1`) === "192.0.2.1"),
      { seed: 7 },
    );
  });

  test("counts for a limit with its whole IPv6 network", () => {
    expect(networkOf("2001:db8::1")).toBe(networkOf("2001:db8::ffff:2"));
    expect(networkOf("2001:db8::1")).not.toBe(networkOf("2001:db8:0:1::1"));
  });
});

describe("who may make an account through a provider", () => {
  const allowance = { allowedDomains: ["example.com"], allowedGroups: ["staff"] };
  const decide = (kind, idToken, userInfo = {}) =>
    allowedEmail(readOidcClaims({ kind, groupsClaim: "groups" }, { sub: "1", ...idToken }, userInfo), allowance);
  const verified = (email, rest) => ({ email, email_verified: true, ...rest });

  test.each([
    ["oidc", verified("A@Example.com"), "a@example.com"],
    ["oidc", verified("a@example.com", { email_verified: "false" }), undefined],
    ["oidc", { email: "a@example.com", xms_edov: true }, "a@example.com"],
    ["oidc", verified("a@sub.example.com"), undefined],
    ["oidc", verified("a@notexample.com"), undefined],
    ["oidc", verified("example.com@example.org"), undefined],
    ["oidc", verified("a@example.org", { groups: "staff" }), "a@example.org"],
    ["oidc", verified("a@example.org", { groups: ["staffing"] }), undefined],
    ["oidc", { email: "a@example.org", groups: ["staff"] }, undefined],
    ["google", verified("a@example.com"), undefined],
    ["google", verified("a@example.com", { hd: "example.com" }), "a@example.com"],
  ])("%s with %j: %s", (kind, claims, email) => expect(decide(kind, claims)).toBe(email));

  test("one address's mark does not verify another", () => {
    expect(decide("oidc", { email: "a@example.com" }, verified("a@example.org"))).toBeUndefined();
  });
});

describe("a member's run", () => {
  test("may ask for more proof than its project does, but never for less", () => {
    const strict = { ...DEFAULT_SETTINGS, review: true, approval: "landing", network: "none", workerLabels: ["eu"] };
    expect(beyondMember(strict, DEFAULT_SETTINGS)).toEqual([]);
    expect(beyondMember(DEFAULT_SETTINGS, strict).sort()).toEqual(["approval", "network", "review", "workerLabels"]);
  });

  test("keeps each of its project's checks as it is", () => {
    const checks = fc
      .uniqueArray(fc.constantFrom("a", "b", "c", "d"), { minLength: 1 })
      .map((names) => names.map((command) => ({ command })));
    const property = fc.property(checks, checks, (projects, wanted) => {
      const merged = addChecks(projects, wanted);
      expect(merged.slice(0, projects.length)).toEqual(projects);
      expect(merged.map(({ command }) => command).sort()).toEqual(
        [...new Set([...projects, ...wanted].map(({ command }) => command))].sort(),
      );
    });
    fc.assert(property, { seed: 7 });
  });
});

test("a clone finds its project however the address is spelled", () => {
  const spellings = [
    "https://example.com/Team/shop",
    "git@example.com:team/shop.git",
    "ssh://git@example.com:22/team/shop.git/",
  ];
  expect(spellings.map(repositoryKey)).toEqual(spellings.map(() => "example.com/team/shop"));
  expect(["/srv/shop", "", "file:///srv/shop"].map(repositoryKey)).toEqual([null, null, null]);
});
