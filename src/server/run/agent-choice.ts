import { AGENTS, findAgent } from "@/core/agents";
import { UserError } from "@/core/errors";
import type { WorkerDescription } from "@/protocol/worker";
import { fromJson } from "../engine/rows";
import type { Services } from "../services";
import { IN_FLEET } from "../worker/find";
import { hasAgent } from "../worker/workers";

/** Whether any worker has the agent, or had it when last seen. It may have been installed a moment ago. */
async function isInstalled({ workers, db }: Services, agent: string): Promise<boolean> {
  if (workers.has(agent)) return true;
  await workers.refresh();
  return (await db.worker.findMany({ where: IN_FLEET })).some(({ description }) =>
    hasAgent(fromJson<WorkerDescription>(description), agent),
  );
}

export async function firstInstalledAgent(services: Services): Promise<string> {
  for (const { name } of AGENTS) if (name !== "command" && (await isInstalled(services, name))) return name;
  throw new UserError(
    "bad_input",
    "No worker has a coding agent. Install one (npm install -g @anthropic-ai/claude-code), or give an agent command.",
  );
}

export async function requireUsableAgent(
  services: Services,
  agent: { name: string; command: string | null },
): Promise<void> {
  const { name, command } = agent;
  if (!findAgent(name)) {
    const known = AGENTS.map((known) => known.name).filter((other) => other !== "command");
    throw new UserError(
      "bad_input",
      `"${name}" is not a known agent. Choose ${known.join(", ")}, or give an agent command.`,
    );
  }
  if (name === "command" && command === null)
    throw new UserError("bad_input", 'The "command" agent needs a command to run.');
  // With no worker at all there is nothing to go by, and the run waits for one.
  if (services.workers.has(null) && !(await isInstalled(services, name))) {
    throw new UserError(
      "bad_input",
      `No worker has "${name}" on its PATH. Install it there, then start the run again.`,
    );
  }
}
