import { execFileSync } from "node:child_process";

/** Those that run; a zombie does not. */
export function listProcesses() {
  const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" });
  return [...table.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(([, pid, parent, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

export function isRunning(pid: number): boolean {
  return listProcesses().some((each) => each.pid === pid);
}

export function descendantsOf(pid: number, all = listProcesses()): typeof all {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

/** The pid of the first descendant whose command line matches. */
export function findDescendant(pid: number, pattern: RegExp): number {
  const found = descendantsOf(pid).find(({ command }) => pattern.test(command));
  if (!found) throw new Error(`Process ${pid} has no descendant that matches ${pattern}`);
  return found.pid;
}
