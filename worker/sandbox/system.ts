import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import picomatch from "picomatch";
import { ifPresent, listFolder } from "../files";

/** Not root, which some agents refuse to be. */
export const SANDBOX_UID = 1000;
export const SANDBOX_USER = "agent";
export const SANDBOX_HOME = "/ralph/home";

export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];

export function systemArguments(): string[] {
  const folders = SYSTEM_FOLDERS.flatMap((folder) => {
    const target = ifPresent(() => readlinkSync(folder));
    return target ? ["--symlink", target, folder] : ["--ro-bind-try", folder, folder];
  });
  // The kernel lets root write its settings, under whichever id root appears.
  const proc = ["--proc", "/proc", ...(process.getuid?.() === 0 ? ["--ro-bind", "/proc/sys", "/proc/sys"] : [])];
  // A fresh /tmp each time: bubblewrap makes mount points in it, and must not meet an earlier command's symlinks.
  return [...folders, ...proc, "--dev", "/dev", "--tmpfs", "/tmp", "--symlink", "/tmp", "/var/tmp"];
}

/** Under a worker that is root, the sandbox's user owns root's files, so /etc is shown by an allow-list. */
const isCopied = picomatch([
  ...["ld.so.*", "ld-musl-*", "nsswitch.conf", "host.conf", "gai.conf", "protocols", "services", "networks"],
  ...["localtime", "timezone", "locale.*", "os-release", "debian_version", "*-release", "mime.types", "magic*"],
  ...["shells", "inputrc", "terminfo", "mtab", "fonts", "chromium", "chromium.d", "crypto-policies"],
  ...["java*", "maven", "python*", "perl", "php", "R", "mono", "dotnet", "postgresql-common"],
]);
/** Large, or changing while the worker runs. */
const BOUND = [
  ...["resolv.conf", "hosts", "alternatives", "ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates"],
  ...["pki/ca-trust", "pki/tls/certs", "pki/tls/cert.pem", "pki/tls/openssl.cnf"],
];
/** Maven's settings may hold a repository's password. */
const LEFT_OUT = "/etc/maven/settings.xml";

function copyPublic(source: string, target: string): void {
  const stats = lstatSync(source);
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
  else if ((stats.mode & 0o004) === 0) return;
  else if (source === LEFT_OUT) writeFileSync(target, "<settings/>\n");
  else if (stats.isFile()) copyFileSync(source, target);
  else if (stats.isDirectory()) {
    mkdirSync(target);
    for (const name of listFolder(source)) copyPublic(join(source, name), join(target, name));
  }
}

/** Builds the sandbox's /etc in `folder`, since one mount starts faster than forty. Returns the arguments to show it. */
export function writeEtc(folder: string): string[] {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const name of listFolder("/etc").filter((name) => isCopied(name))) {
    copyPublic(join("/etc", name), join(folder, name));
  }
  const user = `${SANDBOX_USER}:x:${SANDBOX_UID}`;
  const nobody = "nobody:x:65534";
  writeFileSync(
    join(folder, "passwd"),
    `${user}:${SANDBOX_UID}::${SANDBOX_HOME}:/bin/sh\n${nobody}:65534::/nonexistent:/bin/false\n`,
  );
  writeFileSync(join(folder, "group"), `${user}:\n${nobody}:\n`);
  const bound = BOUND.flatMap((name) => {
    const source = join("/etc", name);
    const stats = ifPresent(() => statSync(source));
    if (!stats) return [];
    const mountPoint = join(folder, name);
    mkdirSync(stats.isDirectory() ? mountPoint : dirname(mountPoint), { recursive: true });
    if (!stats.isDirectory()) writeFileSync(mountPoint, "");
    return ["--ro-bind-try", source, source];
  });
  return ["--ro-bind", folder, "/etc", ...bound];
}
