import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { promisify } from "node:util";
import { messageOf } from "@/core/errors";
import { findProgram } from "../files";
import { usageOf } from "../limits/usage";
import type { Machine } from "../machine";
import { socketDoors } from "./doors";
import { exitCodeOf, NO_ENVIRONMENT, type Sandbox, signalGroup, type View } from "./sandbox";
import { showArguments } from "./shown-paths";
import { SANDBOX_UID, systemArguments, writeEtc } from "./system";
import type { Toolchains } from "./toolchains";

const ISOLATION = [
  ...["--unshare-user", "--uid", `${SANDBOX_UID}`, "--gid", `${SANDBOX_UID}`, "--cap-drop", "ALL"],
  ...[
    "--unshare-pid",
    "--unshare-net",
    "--unshare-ipc",
    "--unshare-uts",
    "--unshare-cgroup-try",
    "--new-session",
    "--die-with-parent",
  ],
  // With our shell as process 1, bubblewrap exits only after the kernel has ended all the others.
  "--as-pid-1",
];

export function bubblewrap(machine: Machine, toolchains: Toolchains, workerFolder: string): Sandbox {
  const etc = writeEtc(join(workerFolder, "etc"));
  const planDoors = socketDoors(join(workerFolder, "doors"), toolchains.environment.PATH ?? "");
  const system = systemArguments();
  return {
    environment: toolchains.environment,
    locate: (mount) => mount.target,
    // After a TERM, wait for the whole family: a wrapper script dies at once, while its agent still cleans up.
    prologue: "trap 'while kill -0 -1; do sleep 0.05; done' TERM",
    open(view: View, output) {
      const doors = view.network ? planDoors() : null;
      const mounts = [...view.mounts, ...(doors ? [doors.mount] : [])];
      const options = [
        ...ISOLATION,
        ...system,
        ...etc,
        ...showArguments([...toolchains.paths, ...view.shown], machine),
        ...mounts.flatMap(({ source, target, writable }) => [writable ? "--bind" : "--ro-bind", source, target]),
        ...["--remount-ro", "/", "--chdir", "/", "--json-status-fd", "3"],
      ];
      const child = spawn(findProgram("bwrap", machine.environment.PATH) ?? "bwrap", [...options, "/bin/sh", "-s"], {
        env: NO_ENVIRONMENT,
        // A Ctrl+C on the terminal is for the worker, which ends its jobs in order.
        detached: true,
        stdio: ["pipe", ...output, "pipe"],
      });
      const { leader, hasStarted } = readStatus(child.stdio[3] as Readable);
      const stdin = child.stdin as Writable;
      const exited = exitCodeOf(child);
      const hasExited = () => child.exitCode !== null || child.signalCode !== null;
      return {
        stdin,
        exited,
        hasStarted,
        doors: doors?.attach(stdin, exited),
        measure: () => leader.then((pid) => (pid === null || hasExited() ? null : usageOf(pid))),
        signal: (signal) =>
          void leader.then((pid) => {
            if (hasExited()) return;
            if (pid === null) child.kill("SIGKILL");
            else if (signal === "SIGTERM") signalGroup(pid, signal);
            else killLeader(pid);
          }),
      };
    },
  };
}

/** bubblewrap names the box's process 1 at once, and gives an exit code only if the box could be set up. */
function readStatus(status: Readable) {
  let text = "";
  const closed = once(status, "close").catch(() => {});
  const leader = new Promise<number | null>((resolve) => {
    status.on("data", (piece) => {
      text += piece;
      const pid = /"child-pid": *(\d+)\D/.exec(text)?.[1];
      if (pid) resolve(Number(pid));
    });
    void closed.then(() => resolve(null));
  });
  return { leader, hasStarted: closed.then(() => text.includes('"exit-code"')) };
}

/** By its id, since it may not lead a group yet. */
function killLeader(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {}
}

/** Resolves to bubblewrap's complaint, or to null if it can start a box. */
export async function tryBubblewrap(program: string): Promise<string | null> {
  try {
    const options = [...ISOLATION, ...systemArguments(), "/bin/sh", "-c", ":"];
    await promisify(execFile)(program, options, { env: NO_ENVIRONMENT, timeout: 30_000 });
    return null;
  } catch (error) {
    return messageOf(error).trim().split("\n").at(-1)?.slice(-300) ?? "";
  }
}
