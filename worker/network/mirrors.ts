import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Target, targetOfUrl } from "@/core/network/hosts";
import { ifPresent } from "../files";
import type { Machine } from "../machine";

export interface Mirrors {
  /** Points a box's package managers at them. */
  environment: Record<string, string>;
  targets: Target[];
}

const VARIABLES = [
  ...["npm_config_registry", "COREPACK_NPM_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "PLAYWRIGHT_DOWNLOAD_HOST"],
  ...["PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "GOPROXY", "RUSTUP_DIST_SERVER"],
];
const PIP_FILES = [".config/pip/pip.conf", ".pip/pip.conf", "/etc/pip.conf"];
/** Where a variable that is not set is looked for: files, relative to the home, and the key in them. */
const FILES: Record<string, [files: string[], key: string]> = {
  npm_config_registry: [[".npmrc"], "registry"],
  PIP_INDEX_URL: [PIP_FILES, "index[-_]url"],
  PIP_EXTRA_INDEX_URL: [PIP_FILES, "extra[-_]index[-_]url"],
};
/** Passing this on would only override a repository's own choice. */
const NPM_DEFAULT = /^https:\/\/registry\.npmjs\.org\/?$/;

/** The package mirrors that this machine is set up with, less the credentials in their URLs. */
export function findMirrors({ environment: outer, userHome }: Machine): Mirrors {
  const fromFile = (name: string) => {
    const [files, key] = FILES[name] ?? [[], ""];
    const texts = files.map((file) => ifPresent(() => readFileSync(file[0] === "/" ? file : join(userHome, file))));
    return new RegExp(`^[ \\t\\uFEFF]*${key} *[=:] *"?([^"\\r\\n]+)`, "m").exec(texts.join("\n"))?.[1]?.trim();
  };
  const entries = VARIABLES.flatMap((name) => {
    const value = outer[name] || outer[name.toUpperCase()] || fromFile(name);
    return value && !NPM_DEFAULT.test(value) ? [[name, value.replace(/\/\/[^/\s]*@/g, "//")] as const] : [];
  });
  return {
    environment: Object.fromEntries(entries),
    targets: entries.flatMap(([, value]) => value.split(/[\s,|]+/)).flatMap((url) => targetOfUrl(url) ?? []),
  };
}
