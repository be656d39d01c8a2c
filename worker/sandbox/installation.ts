import { closeSync, existsSync, openSync, readlinkSync, readSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ifPresent, isFile, isWithin, realPath } from "../files";
import { SYSTEM_FOLDERS } from "./system";

/** What programs in PREFIX/bin need from PREFIX. Never all of it: credentials often lie there too. */
const PREFIX_PARTS = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];
/** More parts, for a prefix that one of these files marks as a toolchain's own. */
const MARKED_PARTS: [marker: string, parts: string[]][] = [
  ["pkg/tool", ["pkg", "src", "go.env", "VERSION"]],
  ["lib/jvm.cfg", ["conf", "jmods", "release"]],
  ["conda-meta", ["share", "ssl", "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"]],
  ["Cellar", ["Cellar", "opt", "share"]],
  ["share/man", ["share"]],
];
/** Version managers, whose shims pick a version when they run. */
const MANAGER_PARTS = ["bin", "libexec", "versions", "version", "installs", "plugins", "pyenv.d", "rbenv.d", "tools"];

const WHOLE_INSTALLATIONS = [
  /^.*?\/node_modules(?=\/)/,
  /^\/nix\/store(?=\/)/,
  /^.*\/\.local\/share\/[^/]+\/versions\/[^/]+/,
  /^.*\/\.asdf\/lib(?=\/)/,
];

export function isSystemPath(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));
}

/** A folder of programs, with what they need to run. */
export function folderInstallation(folder: string): string[] {
  const whole = WHOLE_INSTALLATIONS.map((pattern) => pattern.exec(`${folder}/`)?.[0]).find(Boolean);
  if (whole) return [whole];
  const prefix = dirname(folder);
  const inPrefix = (parts: string[]) => [folder, ...parts.map((part) => join(prefix, part))];
  if (basename(folder) === "shims" || basename(prefix) === ".volta") return inPrefix([...MANAGER_PARTS, "lib"]);
  if (!/^s?bin$/.test(basename(folder))) return [folder];
  // ~/.local/share holds every application's data, keyrings included.
  const marked = basename(prefix) === ".local" ? [] : MARKED_PARTS.filter(([file]) => existsSync(join(prefix, file)));
  return inPrefix([...PREFIX_PARTS, ...marked.flatMap(([, parts]) => parts)]);
}

/** One program, with what it needs to start: the targets of its symlinks, and its interpreter. */
export function programInstallation(path: string, depth = 0): string[] {
  if (depth > 10 || !isFile(path)) return [];
  const folder = dirname(path);
  const around = folderInstallation(folder);
  // Any other folder may hold anything, so only the file is shown; but /opt/NAME is one vendor's.
  const isLoose = around.length === 1 && around[0] === folder;
  const own = isSystemPath(path) ? [] : isLoose ? [/^\/opt\/[^/]+(?=\/)/.exec(path)?.[0] ?? path] : around;
  const link = ifPresent(() => readlinkSync(path));
  const next = link ? resolve(realPath(folder) ?? folder, link) : interpreterOf(path);
  return [...own, ...(next ? programInstallation(next, depth + 1) : [])];
}

/** The program that a script's first line names. */
export function interpreterOf(script: string): string | null {
  return ifPresent(() => {
    const start = Buffer.alloc(256);
    const file = openSync(script, "r");
    try {
      return /^#! *(\/\S+)/.exec(start.toString("utf8", 0, readSync(file, start)))?.[1] ?? null;
    } finally {
      closeSync(file);
    }
  });
}
