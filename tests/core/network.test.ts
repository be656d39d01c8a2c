import fc from "fast-check";
import { expect, test } from "vitest";
import { endpointsIn } from "@/core/agents/providers";
import { formatTarget, isPublicAddress, parseTarget } from "@/core/network/hosts";
import { mayConnect, mayLookUp, policyFor } from "@/core/network/policy";
import { parseForward } from "@/core/network/settings";
import { resolveSettings, settingsLayerSchema } from "@/core/settings";

const PUBLIC = "198.51.100.7";
const surroundings = { modelHosts: ["model.example"], endpoints: [parseTarget("llm.example:8443")], mirrors: [] };
const policy = (purpose, network, allowedHosts = []) => policyFor(purpose, { network, allowedHosts }, surroundings);
const reaches = (given, target, address = PUBLIC) => mayConnect(given, parseTarget(target), address, ["198.51.100.1"]);

test.each([
  ...["127.0.0.1", "127.9.9.9", "0.0.0.0", "10.0.0.1", "172.31.0.1", "192.168.1.1", "169.254.169.254", "100.64.0.1"],
  ...["192.0.0.192", "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd00:ec2::254", "fec0::1", "ff02::1"],
  ...["::ffff:10.0.0.1", "::ffff:7f00:1", "64:ff9b::a00:1", "2002:7f00:1::", "168.63.129.16", "nonsense"],
])("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

test.each(["1.1.1.1", "172.32.0.1", "2606:4700::1", "64:ff9b::101:101"])("%s is public", (address) =>
  expect(isPublicAddress(address)).toBe(true),
);

test("every spelling of a host is one target", () => {
  for (const host of ["0x7f.1", "2130706433", "[::ffff:127.0.0.1]"])
    expect(parseTarget(`${host}:80`)?.host).toBe("127.0.0.1");
  expect(parseTarget("Example.COM.:443")?.host).toBe("example.com");
  fc.assert(
    fc.property(
      fc.oneof(
        fc.string(),
        fc.domain(),
        fc.ipV4Extended(),
        fc.ipV6().map((ip) => `[${ip}]`),
      ),
      (host) => {
        const target = parseTarget(`${host}:443`);
        if (!target) return;
        expect(formatTarget(target)).toMatch(/^[\w.:[\]-]+$/);
        expect(parseTarget(formatTarget(target))).toEqual(target);
      },
    ),
    { seed: 5 },
  );
});

test.each([
  ["agent", "restricted", [true, true, true, false]],
  ["check", "restricted", [false, false, true, false]],
  ["setup", "restricted", [true, true, true, true]],
  ["check", "open", [true, true, true, true]],
  ["agent", "none", [true, true, false, false]],
  ["setup", "none", [false, false, false, false]],
])("what the %s reaches when the network is %s", (purpose, network, expected) => {
  const targets = ["model.example:443", "llm.example:8443", "pypi.org:443", "other.example:443"];
  expect(targets.map((target) => reaches(policy(purpose, network), target))).toEqual(expected);
});

test("a set-up that is given hosts reaches those and the registries, where they are public", () => {
  const given = { ...surroundings, setupHosts: [parseTarget("cdn.example:443")] };
  const [setup, check] = ["setup", "check"].map((purpose) =>
    policyFor(purpose, { network: "restricted", allowedHosts: [] }, given),
  );
  const targets = ["cdn.example:443", "pypi.org:443", "other.example:443"];
  expect(targets.map((target) => reaches(setup, target))).toEqual([true, true, false]);
  expect([reaches(setup, "cdn.example:443", "10.0.0.1"), reaches(check, "cdn.example:443")]).toEqual([false, false]);
});

test("a name is judged by where it leads", () => {
  const listed = policy("agent", "restricted", ["*.corp.example", "10.1.0.0/16"]);
  expect(reaches(listed, "a.corp.example:443", "10.1.2.3")).toBe(true);
  for (const address of ["10.2.0.1", "127.0.0.1", "169.254.169.254", "198.51.100.1", "::ffff:198.51.100.1"]) {
    expect(reaches(listed, "a.corp.example:443", address)).toBe(false);
    expect(reaches(policy("setup", "open"), "other.example:443", address)).toBe(false);
  }
  expect(reaches(listed, "llm.example:8443", "10.9.9.9")).toBe(true);
  expect(mayLookUp(listed, parseTarget("notcorp.example:443"))).toBe(false);
});

test("only a model's URL is an endpoint", () => {
  const url = "http://localhost:3000";
  expect(endpointsIn({ BASE_URL: url, OPENAI_BASE_URL: url, MODEL: "large" })).toMatchObject([
    { name: "OPENAI_BASE_URL" },
  ]);
});

test("settings refuse what is no host or forward, and the layers' hosts add up", () => {
  for (const host of ["https://example.com", "example.com/path", "*", "localhost", "a b", "example.com:0"]) {
    expect(settingsLayerSchema.safeParse({ allowedHosts: [host] }).success, host).toBe(false);
  }
  expect(parseForward("db=db.example:5432")).toMatchObject({ localPort: 5432, target: { host: "db.example" } });
  expect(parseForward("web=8080:[::1]:80")).toMatchObject({ localPort: 8080, target: { host: "::1", port: 80 } });
  expect(parseForward("web=example.com:80")).toBeNull();
  const { settings } = resolveSettings({
    project: { allowedHosts: ["a.example"] },
    run: { allowedHosts: ["b.example"] },
  });
  expect(settings.allowedHosts).toEqual(["a.example", "b.example"]);
});
