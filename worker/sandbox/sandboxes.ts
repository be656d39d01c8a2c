import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "@/core/errors";
import { type Machine, thisMachine } from "../machine";
import { bubblewrap } from "./bubblewrap";
import { Launcher } from "./launcher";
import { Pipes } from "./pipes";
import { probeSandbox } from "./probe";
import { findUnmetRequirement } from "./requirements";
import { seatbelt } from "./seatbelt";
import { findToolchains } from "./toolchains";
import { unconfined } from "./unconfined";

const WITHOUT_SANDBOX = "An admin can also turn the project's sandbox setting off, which leaves agents unconfined.";

export interface Sandboxes {
  confined: Launcher;
  unconfined: Launcher;
  /** Why `confined` cannot be used, with the fix. A problem is looked into again each time, as it may be fixed by now. */
  problem(): Promise<string | null>;
}

export function openSandboxes(machine: Machine, workerFolder: string): Sandboxes {
  const toolchains = findToolchains(machine);
  const pipes = new Pipes(join(workerFolder, "pipes"));
  const confined = new Launcher(
    process.platform === "darwin" ? seatbelt(machine, toolchains) : bubblewrap(machine, toolchains, workerFolder),
    pipes,
  );
  let examination: Promise<string | null> | null = null;
  async function examine(): Promise<string | null> {
    const problem =
      (await findUnmetRequirement(machine.environment.PATH)) ??
      (await probeSandbox(confined, workerFolder).catch(messageOf));
    if (problem) examination = null;
    return problem && `${problem} ${WITHOUT_SANDBOX}`;
  }
  return {
    confined,
    unconfined: new Launcher(unconfined(toolchains.environment), pipes),
    problem() {
      examination ??= examine();
      return examination;
    },
  };
}

/** For a machine on which no worker runs. */
export async function findSandboxProblem(searchPath: string | undefined): Promise<string | null> {
  const unmet = await findUnmetRequirement(searchPath);
  if (unmet) return `${unmet} ${WITHOUT_SANDBOX}`;
  const folder = mkdtempSync(join(tmpdir(), "ralph-fleet-"));
  try {
    return await openSandboxes(thisMachine(folder), folder).problem();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
