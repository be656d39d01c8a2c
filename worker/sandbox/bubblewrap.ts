import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { promisify } from "node:util";
import { messageOf } from "@/core/errors";
import { findProgram } from "../files";
import type { Machine } from "../machine";
import { exitCodeOf, NO_ENVIRONMENT, type Sandbox, signalGroup, type View } from "./sandbox";
import { showArguments } from "./shown-paths";
import { SANDBOX_UID, systemArguments, writeEtc } from "./system";
import type { Toolchains } from "./toolchains";

const ISOLATION = [
  ...["--unshare-user", "--uid", `${SANDBOX_UID}`, "--gid", `${SANDBOX_UID}`, "--cap-drop", "ALL"],
  ...["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--new-session", "--die-with-parent"],
  // With our shell as process 1, bubblewrap exits only after the kernel has ended all the others.
  "--as-pid-1",
];

export function bubblewrap(machine: Machine, toolchains: Toolchains, etcFolder: string): Sandbox {
  const etc = writeEtc(etcFolder);
  const system = systemArguments();
  return {
    environment: toolchains.environment,
    locate: (mount) => mount.target,
    // After a TERM, wait for the whole family: a wrapper script dies at once, while its agent still cleans up.
    prologue: "trap 'while kill -0 -1; do sleep 0.05; done' TERM",
    open(view: View, output) {
      const options = [
        ...ISOLATION,
        ...(view.network ? [] : ["--unshare-net"]),
        ...system,
        ...etc,
        ...showArguments([...toolchains.paths, ...view.shown], machine),
        ...view.mounts.flatMap(({ source, target, writable }) => [writable ? "--bind" : "--ro-bind", source, target]),
        ...["--remount-ro", "/", "--chdir", "/", "--json-status-fd", "3"],
      ];
      const child = spawn(findProgram("bwrap", machine.environment.PATH) ?? "bwrap", [...options, "/bin/sh", "-s"], {
        env: NO_ENVIRONMENT,
        // A Ctrl+C on the terminal is for the worker, which ends its jobs in order.
        detached: true,
        stdio: ["pipe", ...output, "pipe"],
      });
      const { leader, hasStarted } = readStatus(child.stdio[3] as Readable);
      return {
        stdin: child.stdin as Writable,
        exited: exitCodeOf(child),
        hasStarted,
        signal: (signal) =>
          void leader.then((pid) => {
            if (child.exitCode !== null || child.signalCode !== null) return;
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

const WITHOUT_SANDBOX = "An admin can also turn the project's sandbox setting off, which leaves agents unconfined.";

/** Why the sandbox cannot start here, with the fix; null if it can. */
export async function findSandboxProblem(searchPath: string | undefined): Promise<string | null> {
  if (process.platform === "darwin") {
    return `There is no sandbox for macOS (Seatbelt) yet. Run the worker on Linux. ${WITHOUT_SANDBOX}`;
  }
  if (process.platform !== "linux") return "The sandbox needs Linux. On Windows, run the worker in WSL 2.";
  const program = findProgram("bwrap", searchPath);
  if (!program) {
    return `bubblewrap is not installed. Install it, for example with \`sudo apt-get install bubblewrap\`. ${WITHOUT_SANDBOX}`;
  }
  try {
    const options = [...ISOLATION, "--unshare-net", ...systemArguments()];
    await promisify(execFile)(program, [...options, "/bin/sh", "-c", ":"], { env: NO_ENVIRONMENT, timeout: 30_000 });
    return null;
  } catch (error) {
    const cause = messageOf(error).trim().split("\n").at(-1)?.slice(-300);
    return (
      `bubblewrap cannot start a sandbox (${cause}). It needs user namespaces. ` +
      "On Ubuntu, allow them with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; " +
      "elsewhere with `sudo sysctl user.max_user_namespaces=15000`. A Docker container needs " +
      "`--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`. " +
      WITHOUT_SANDBOX
    );
  }
}
