export const FORGE_KINDS = ["github", "gitlab", "gitea"] as const;
export type ForgeKind = (typeof FORGE_KINDS)[number];

export const FORGE_LABELS: Record<ForgeKind, string> = {
  github: "GitHub",
  gitlab: "GitLab",
  gitea: "Gitea or Forgejo",
};

export interface ForgeAddress {
  kind: ForgeKind;
  /** The site, such as https://github.com, with its folder if it is served from one. */
  url: string;
  /** Such as "team/shop". On GitLab, groups may nest. */
  repository: string;
}

export const repositoryPage = ({ url, repository }: Omit<ForgeAddress, "kind">) => `${url}/${repository}`;

const KNOWN_HOSTS: [RegExp, ForgeKind][] = [
  [/(^|\.)github\.|\.ghe\.com$/, "github"],
  [/(^|\.)gitlab\./, "gitlab"],
  [/(^|\.)(gitea|forgejo|codeberg)\./, "gitea"],
];

/** What a git address says about its forge. The kind is null unless the host's name tells it. */
export function guessForge(source: string): (Omit<ForgeAddress, "kind"> & { kind: ForgeKind | null }) | null {
  const [, scheme, host, port = "", path] =
    /^(https?|ssh|git):\/\/(?:[^/]*@)?([^/:]+)(:\d+)?\/(.+)$/i.exec(source) ??
    /^()(?:[^/:]*@)?([^/:]+)():(?!\/\/)(.+)$/.exec(source) ??
    [];
  if (!host || !path) return null;
  const name = host.toLowerCase();
  return {
    kind: KNOWN_HOSTS.find(([pattern]) => pattern.test(name))?.[1] ?? null,
    url: scheme?.toLowerCase().startsWith("http") ? `${scheme.toLowerCase()}://${name}${port}` : `https://${name}`,
    repository: path
      .split("/")
      .filter(Boolean)
      .join("/")
      .replace(/\.git$/, ""),
  };
}

/** GitHub's own sites have their API on another host. An Enterprise Server has it in a folder. */
export function githubApiUrl(site: string): string {
  const { hostname } = new URL(site);
  return hostname === "github.com" || hostname.endsWith(".ghe.com") ? `https://api.${hostname}` : `${site}/api/v3`;
}

/** What a webhook has to send, in the words of each forge's form. */
export const WEBHOOK_EVENTS: Record<ForgeKind, string> = {
  github:
    "pushes, issues and their comments, pull requests with their reviews and review comments, check runs and statuses",
  gitlab: "push, comment, issue, merge request and pipeline events",
  gitea: "all events",
};
