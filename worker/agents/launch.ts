import { findAgent } from "@/core/agents";
import type { AgentDefinition } from "@/core/agents/definition";
import { PROVIDERS } from "@/core/agents/providers";
import { targetOfUrl } from "@/core/network/hosts";
import type { IterationJob, Variable } from "@/protocol/worker";
import { Fault } from "../fault";
import { findProgram } from "../files";
import type { Machine } from "../machine";
import { programInstallation } from "../sandbox/installation";
import { namedPrograms } from "../sandbox/named-programs";
import { signIn } from "./login";

export interface Launch {
  agent: AgentDefinition;
  argv: string[];
  /** What its box has to show. */
  shown: string[];
  /** Besides the job's own. */
  credentials: Variable[];
}

/** Works out how to start a job's agent on this machine. Throws a Fault if it cannot be. */
export function planLaunch(job: IterationJob, machine: Machine): Launch {
  const agent = findAgent(job.agent.name);
  if (!agent)
    throw new Fault("agent_missing", `This worker knows no agent "${job.agent.name}". Update Ralph Fleet there.`);
  const program = findProgram(agent.program, machine.environment.PATH);
  if (!program) {
    throw new Fault("agent_missing", `\`${agent.program}\` is not on the worker's PATH. Install ${agent.label} there.`);
  }
  const unusable = job.variables.find(
    ({ name, value }) =>
      value && !targetOfUrl(value) && PROVIDERS.some(({ baseUrlVariable }) => baseUrlVariable === name),
  );
  if (unusable) throw new Fault("not_signed_in", `${unusable.name} is not an http or https URL.`);
  return {
    agent,
    argv: [program, ...agent.arguments(job.agent)],
    shown: [...programInstallation(program), ...namedPrograms(job.agent.command ?? "", machine)],
    credentials: signIn(agent, job.variables, machine),
  };
}
