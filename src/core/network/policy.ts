import { covers, type HostRule, isAddress, isPublicAddress, isSameAddress, parseHostRule, type Target } from "./hosts";
import type { Confinement } from "./settings";

/** What runs in a box. A person's shell gets what a check does. */
export type Purpose = "agent" | "setup" | "check";

const REGISTRIES = [
  ...["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io"],
  ...["pypi.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com"],
  ...["crates.io", "index.crates.io", "static.crates.io", "static.rust-lang.org", "proxy.golang.org", "sum.golang.org"],
  ...["repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org"],
  ...["rubygems.org", "index.rubygems.org", "api.nuget.org", "repo.packagist.org", "repo.hex.pm", "pub.dev"],
];

export interface Policy {
  /** Set up by an owner, so open wherever their names lead. */
  trusted: Target[];
  /** Open where they lead to a public address. */
  hosts: HostRule[];
  /** Of those, what the project lists: an address among them is open even if it is not public. */
  listed: HostRule[];
  isInternetOpen: boolean;
}

export interface Surroundings {
  /** The agent's model: its provider's hosts, and the endpoints that the project configured. */
  modelHosts: string[];
  endpoints: Target[];
  /** The worker's package mirrors. */
  mirrors: Target[];
  /** If given, the set-up reaches these in place of the whole internet. */
  setupHosts?: Target[];
}

export function policyFor(
  purpose: Purpose,
  { network, allowedHosts }: Pick<Confinement, "network" | "allowedHosts">,
  { modelHosts, endpoints, mirrors, setupHosts }: Surroundings,
): Policy {
  const overHttps = (hosts: string[]) => hosts.map((host) => ({ host, port: 443 }));
  const model = purpose === "agent" ? { trusted: endpoints, hosts: overHttps(modelHosts) } : { trusted: [], hosts: [] };
  if (network === "none") return { ...model, listed: [], isInternetOpen: false };
  const listed = allowedHosts.flatMap((text) => parseHostRule(text) ?? []);
  const isSetup = purpose === "setup";
  return {
    trusted: [...model.trusted, ...mirrors],
    hosts: [...model.hosts, ...overHttps(REGISTRIES), ...listed, ...((isSetup && setupHosts) || [])],
    listed,
    isInternetOpen: network === "open" || (isSetup && !setupHosts),
  };
}

const isAmong = (rules: HostRule[], target: Target) => rules.some((rule) => covers(rule, target));

/** Asked before a name is looked up, since the lookup itself would carry data out. */
export function mayLookUp(policy: Policy, target: Target): boolean {
  return policy.isInternetOpen || isAmong(policy.trusted, target) || isAmong(policy.hosts, target);
}

/** For one of the addresses that the target's name gave. `ownAddresses` are this machine's, which may be public. */
export function mayConnect(policy: Policy, target: Target, address: string, ownAddresses: string[]): boolean {
  if (!mayLookUp(policy, target) || !isAddress(address)) return false;
  if (isAmong(policy.trusted, target) || isAmong(policy.listed, { host: address, port: target.port })) return true;
  return isPublicAddress(address) && !ownAddresses.some((own) => isSameAddress(own, address));
}
