import { findAgent } from "@/core/agents";
import type { AgentDefinition, Environment, PromptVia } from "@/core/agents/definition";
import type { Spending } from "@/core/agents/spending";
import { byteLength } from "@/core/text";
import type { IterationJob } from "@/protocol/job";
import { Fault } from "../fault";
import { findProgram } from "../files";
import type { Machine } from "../machine";
import { programInstallation } from "../sandbox/installation";
import { namedPrograms } from "../sandbox/named-programs";
import { type SignIn, signIn } from "./sign-in";

/** Linux takes no argument or variable of 128 KiB. */
const MAX_INLINE_PROMPT_BYTES = 127 * 1024;

export interface Launch extends SignIn {
  agent: AgentDefinition;
  program: string;
  promptVia: PromptVia;
  /** What its box has to show. */
  shown: string[];
  /** Told what the agent has used so far, in case its job ends without a result. */
  onSpending(spending: Spending): void;
}

/** Works out how to start a job's agent on this machine. Throws a Fault if it cannot be. */
export function planLaunch(job: IterationJob, machine: Machine, onSpending: Launch["onSpending"]): Launch {
  const agent = findAgent(job.agent.name);
  if (!agent)
    throw new Fault("agent_missing", `This worker knows no agent "${job.agent.name}". Update Ralph Fleet there.`);
  const program = findProgram(agent.program, machine.environment.PATH);
  if (!program) {
    throw new Fault("agent_missing", `\`${agent.program}\` is not on the worker's PATH. Install ${agent.label} there.`);
  }
  const promptVia = agent.promptVia ?? job.agent.promptVia;
  if ((promptVia === "argument" || promptVia === "variable") && byteLength(job.prompt) > MAX_INLINE_PROMPT_BYTES) {
    throw new Fault(
      "agent_missing",
      `The prompt has ${byteLength(job.prompt)} bytes, and one ${promptVia} holds at most ${MAX_INLINE_PROMPT_BYTES}. ` +
        "Shorten it, or use an agent that takes it on stdin or from a file.",
    );
  }
  const shown = [...programInstallation(program), ...namedPrograms(job.agent.command ?? "", machine)];
  return { agent, program, promptVia, shown, onSpending, ...signIn(agent, job, machine) };
}

/** Secret values among an agent's variables, whether or not the job marks them. */
export function credentialsIn(agent: AgentDefinition, variables: Environment): string[] {
  return agent.credentialVariables.flatMap((name) => variables[name] || []);
}
