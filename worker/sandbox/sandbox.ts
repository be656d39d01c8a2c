import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { constants } from "node:os";
import type { Writable } from "node:stream";
import type { Target } from "@/core/network/hosts";

export interface Mount {
  source: string;
  target: string;
  writable: boolean;
}

/** What a box sees besides the system's toolchains. */
export interface View {
  mounts: Mount[];
  /** Paths on this machine, shown read-only where they are. */
  shown: string[];
  /** Whether it gets doors. It has no other way out in any case. */
  network: boolean;
}

export type Accept = (socket: Socket) => void;

/** Ports on a box's loopback whose connections come to the worker. They close when the box exits. */
export interface Doors {
  proxyPort: number;
  serveProxy(accept: Accept): void;
  /** Only before the box gets its script. Missing where a box has no loopback of its own. */
  forward?(inside: Target, accept: Accept): void;
}

export interface Usage {
  processes: number;
  /** Whether its memory is more than this. */
  exceeds(maxBytes: number): Promise<boolean>;
}

/** A `sh` that waits for its script on stdin, with an empty environment. All that it starts dies with it. */
export interface Box {
  stdin: Writable;
  /** Resolves once no process of the box is left. 128 + n for signal n. */
  exited: Promise<number>;
  /** Resolves after it has exited. If false, the exit code is the sandbox's, and says nothing about the script. */
  hasStarted: Promise<boolean>;
  /** Reaches the box's processes; does nothing once it has exited. */
  signal(signal: "SIGTERM" | "SIGKILL"): void;
  /** Missing without a sandbox, or without `network`. */
  doors?: Doors;
  /** Missing where the sandbox cannot tell. Null once the box has exited. */
  measure?(): Promise<Usage | null>;
}

export interface Sandbox {
  /** The fixed part of every job's environment. */
  readonly environment: Record<string, string>;
  /** The path under which a box finds a mount. */
  locate(mount: Mount): string;
  /** `output` holds the file descriptors for its stdout and stderr. */
  open(view: View, output: [number, number]): Box;
  /** Shell code that a box runs ahead of a job's command. */
  readonly prologue: string;
}

export const NO_ENVIRONMENT = {} as NodeJS.ProcessEnv;

export function exitCodeOf(child: ChildProcess): Promise<number> {
  // The box may be gone before it has read its script; its exit code tells.
  child.stdin?.on("error", () => {});
  return new Promise((resolve) => {
    child.once("error", () => resolve(127));
    child.once("exit", (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  });
}

/** The group may have ended a moment ago, which is what the caller wants anyway. */
export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {}
}
