import { randomInt } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quote } from "@/core/shell";
import type { Machine } from "../machine";
import { Listeners } from "./doors";
import type { Sandbox, View } from "./sandbox";
import { showablePaths } from "./shown-paths";
import type { Toolchains } from "./toolchains";
import { openProcessGroup, unconfined } from "./unconfined";

const SYSTEM = [
  ...["/usr", "/bin", "/sbin", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot", "/Library/Apple"],
  ...["/Library/Developer", "/Library/Java", "/Applications/Xcode.app", "/private/etc/ssl", "/private/var/select"],
  ...["/private/var/db/timezone", "/private/var/db/dyld", "/private/etc/hosts", "/dev/fd"],
];
const DEVICES = ["null", "zero", "random", "urandom", "dtracehelper"].map((name) => `/dev/${name}`);
const SERVICES = ["com.apple.system.opendirectoryd.libinfo", "com.apple.trustd.agent"];

/** Of two rules that match, the later one holds. */
export function seatbeltProfile({ mounts, shown }: View, machine: Machine, proxyPort: number | null): string {
  const rule = (verdict: string, paths: string[]) =>
    paths.map((path) => `(${verdict} (subpath "${path.replace(/["\\]/g, "\\$&")}"))`);
  const sources = (list: View["mounts"]) => list.map(({ source }) => source);
  const tools = showablePaths(shown, machine).map(({ real }) => real);
  return [
    "(version 1) (deny default) (allow process-exec process-fork sysctl-read file-read-metadata)",
    '(allow signal process-info* (target same-sandbox)) (allow file-read-data (literal "/"))',
    ...SERVICES.map((name) => `(allow mach-lookup (global-name "${name}"))`),
    ...rule("allow file-read-data", SYSTEM),
    ...rule("deny file-read-data", [machine.userHome]),
    ...rule("allow file-read-data", tools),
    ...rule("deny file-read-data", [machine.dataFolder]),
    ...rule("allow file-read-data", [...DEVICES, ...sources(mounts)]),
    ...rule("allow file-write*", [...DEVICES, "/dev/fd", ...sources(mounts.filter(({ writable }) => writable))]),
    ...(proxyPort === null ? [] : [`(allow network-outbound (remote ip "localhost:${proxyPort}"))`]),
  ].join("\n");
}

/** macOS has no namespaces: paths stay as they are, and a box's network is one port on the machine's loopback. */
export function seatbelt(machine: Machine, toolchains: Toolchains): Sandbox {
  return {
    ...unconfined(toolchains.environment),
    open(view, output) {
      const temporary = realpathSync(mkdtempSync(join(tmpdir(), "ralph-box-")));
      const mounts = [...view.mounts, { source: temporary, target: temporary, writable: true }];
      const proxyPort = view.network ? randomInt(20_000, 49_000) : null;
      const shown = [...toolchains.paths, ...view.shown];
      const profile = seatbeltProfile({ ...view, mounts, shown }, machine, proxyPort);
      const box = openProcessGroup("/usr/bin/sandbox-exec", ["-p", profile, "/bin/sh", "-s"], output);
      box.stdin.write(`export TMPDIR=${quote(temporary)}\n`);
      const listeners = new Listeners();
      box.exited
        .then(() => {
          listeners.close();
          rmSync(temporary, { recursive: true, force: true });
        })
        .catch(() => {});
      if (proxyPort === null) return box;
      const where = { host: "127.0.0.1", port: proxyPort };
      return { ...box, doors: { proxyPort, serveProxy: (accept) => listeners.listen(where, accept) } };
    },
  };
}
