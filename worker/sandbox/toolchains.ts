import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { findProgram, isProgram, listFolder, pathEntries } from "../files";
import type { Machine } from "../machine";
import { folderInstallation, isSystemPath, programInstallation } from "./installation";
import { SANDBOX_USER } from "./system";

export interface Toolchains {
  /** To be shown read-only. */
  paths: string[];
  environment: Record<string, string>;
}

/** Taken over from the worker, and shown. They name installations and certificates, never credentials. */
const LOCATION_VARIABLES = [
  ...["JAVA_HOME", "GOROOT", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"],
  ...["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT", "GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO"],
];
/** Tools that look for their installations in the home, which inside the sandbox is another one. */
const MANAGER_VARIABLES: Record<string, string> = {
  ".pyenv": "PYENV_ROOT",
  ".rbenv": "RBENV_ROOT",
  ".asdf": "ASDF_DATA_DIR",
  ".volta": "VOLTA_HOME",
  mise: "MISE_DATA_DIR",
};

export function findToolchains({ environment: outer, userHome }: Machine): Toolchains {
  const entries = pathEntries(outer.PATH).filter((entry) => existsSync(entry));
  const paths = entries.flatMap(entryInstallation);
  const environment: Record<string, string> = {
    PATH: [...new Set([...entries, "/usr/local/bin", "/usr/bin", "/bin"])].join(delimiter),
    USER: SANDBOX_USER,
    LOGNAME: SANDBOX_USER,
    SHELL: findProgram("bash", "/bin:/usr/bin") ?? "/bin/sh",
    LANG: "C.UTF-8",
    TERM: "dumb",
  };
  for (const name of LOCATION_VARIABLES) {
    const location = outer[name];
    if (!location) continue;
    environment[name] = location;
    paths.push(location);
  }
  for (const prefix of entries.map((entry) => dirname(entry))) {
    const variable = MANAGER_VARIABLES[basename(prefix)];
    if (variable) environment[variable] = prefix;
    const hasPythonPackages = () => listFolder(join(prefix, "lib")).some((name) => name.startsWith("python"));
    if (basename(prefix) === ".local" && hasPythonPackages()) environment.PYTHONUSERBASE = prefix;
  }
  const rustup = outer.RUSTUP_HOME ?? join(userHome, ".rustup");
  if (findProgram("rustup", outer.PATH) && existsSync(rustup)) {
    environment.RUSTUP_HOME = rustup;
    paths.push(rustup);
  }
  return { paths: [...new Set(paths)].filter((path) => existsSync(path)), environment };
}

function entryInstallation(entry: string): string[] {
  // The distribution's own programs stay within its folders; what was added by hand may link anywhere.
  if (isSystemPath(entry) && !entry.startsWith("/usr/local/")) return [];
  const programs = listFolder(entry).map((name) => join(entry, name));
  return [...folderInstallation(entry), ...programs.filter(isProgram).flatMap((path) => programInstallation(path))];
}
