import { join } from "node:path";
import type { Machine } from "../machine";
import { bubblewrap, findSandboxProblem } from "./bubblewrap";
import { Launcher } from "./launcher";
import { Pipes } from "./pipes";
import { findToolchains } from "./toolchains";
import { unconfined } from "./unconfined";

export interface Sandboxes {
  confined: Launcher;
  unconfined: Launcher;
  /** Why `confined` cannot start, with the fix. A problem is looked into again each time, as it may be fixed by now. */
  problem(): Promise<string | null>;
}

export function openSandboxes(machine: Machine, workerFolder: string): Sandboxes {
  const toolchains = findToolchains(machine);
  const pipes = new Pipes(join(workerFolder, "pipes"));
  let works = false;
  return {
    confined: new Launcher(bubblewrap(machine, toolchains, join(workerFolder, "etc")), pipes),
    unconfined: new Launcher(unconfined(toolchains.environment), pipes),
    async problem() {
      const problem = works ? null : await findSandboxProblem(machine.environment.PATH);
      works = problem === null;
      return problem;
    },
  };
}
