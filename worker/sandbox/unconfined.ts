import { spawn } from "node:child_process";
import type { Writable } from "node:stream";
import { type Box, exitCodeOf, NO_ENVIRONMENT, type Sandbox, signalGroup } from "./sandbox";

/** For a project whose admin turned the sandbox off, and for the worker's own git work. Only a process group. */
export function unconfined(environment: Record<string, string>): Sandbox {
  return {
    environment,
    locate: (mount) => mount.source,
    prologue: [
      // Stdin closes when the worker dies, however it dies.
      "exec 4<&0; ( (trap '' TERM; read -r line <&4; kill -KILL 0) >/dev/null 2>&1 & ); exec 4<&-",
      // A wrapper script dies of a TERM at once, while its agent still cleans up.
      "trap 'sleep 2' TERM",
    ].join("\n"),
    open: (_view, output) => openProcessGroup("/bin/sh", ["-s"], output),
  };
}

export function openProcessGroup(program: string, args: string[], output: [number, number]): Box {
  const child = spawn(program, args, { env: NO_ENVIRONMENT, cwd: "/", detached: true, stdio: ["pipe", ...output] });
  let leader = child.pid;
  const signal = (name: NodeJS.Signals) => {
    if (leader) signalGroup(leader, name);
  };
  const exited = exitCodeOf(child).finally(() => {
    signal("SIGKILL");
    leader = undefined;
  });
  return { stdin: child.stdin as Writable, exited, hasStarted: Promise.resolve(leader !== undefined), signal };
}
