import { join, relative } from "node:path";
import { isWithin, realPath } from "../files";
import type { Machine } from "../machine";
import { SYSTEM_FOLDERS } from "./system";

/** The sandbox has its own of these, or they hold the machine's secrets and sockets. */
const RESERVED = ["/workspace", "/ralph", "/etc", "/proc", "/sys", "/dev", "/run", "/var/run", "/var/tmp"];
/** Too general to be one tool's installation. */
const TOO_WIDE = ["/tmp", "/var", "/opt", "/srv", "/mnt", "/home"];
const TOO_WIDE_IN_HOME = ["", ".local", ".local/share", ".config", ".cache", ".cargo", ".claude"];

function mayShow(path: string, real: string, { dataFolder, userHome }: Machine): boolean {
  return (
    !RESERVED.some((folder) => isWithin(path, folder) || isWithin(real, folder)) &&
    !isWithin(real, dataFolder) &&
    !isWithin(userHome, real) &&
    !TOO_WIDE.includes(real) &&
    !TOO_WIDE_IN_HOME.some((name) => real === join(userHome, name))
  );
}

export function showablePaths(paths: string[], machine: Machine): { path: string; real: string }[] {
  return [...new Set(paths)].flatMap((path) => {
    const real = realPath(path);
    return real && mayShow(path, real, machine) ? [{ path, real }] : [];
  });
}

/**
 * Arguments for bubblewrap that show `paths` read-only. Where the data folder or the user's home lies under a shown
 * path or a system folder, an empty folder covers it.
 */
export function showArguments(paths: string[], machine: Machine): string[] {
  const shown = showablePaths(paths, machine);
  const system = SYSTEM_FOLDERS.map((path) => ({ path, real: path }));
  const covers = [...system, ...shown].flatMap(({ path, real }) =>
    [machine.dataFolder, machine.userHome]
      .filter((secret) => secret !== real && isWithin(secret, real))
      .map((secret) => join(path, relative(real, secret))),
  );
  // Outer paths first; then the innermost layer above a path says whether it can be seen already.
  const wanted = [
    ...covers.map((path) => ({ path, isVisible: false })),
    ...shown.map(({ path }) => ({ path, isVisible: true })),
  ].sort((a, b) => a.path.length - b.path.length);
  const layers = SYSTEM_FOLDERS.map((path) => ({ path, isVisible: true }));
  return wanted.flatMap(({ path, isVisible }) => {
    if (isVisible === (layers.findLast((layer) => isWithin(path, layer.path))?.isVisible ?? false)) return [];
    layers.push({ path, isVisible });
    return isVisible ? ["--ro-bind-try", path, path] : ["--tmpfs", path];
  });
}
