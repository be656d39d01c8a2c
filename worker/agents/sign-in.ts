import { slotsFor, variableFor } from "@/core/agents/credentials";
import type { AgentDefinition, Environment } from "@/core/agents/definition";
import { providersOf } from "@/core/agents/providers";
import { targetOfUrl } from "@/core/network/hosts";
import type { IterationJob } from "@/protocol/job";
import { Fault } from "../fault";
import { toEnvironment } from "../jobs/context";
import type { Machine } from "../machine";
import { hasLogin, isLoginShared } from "./login";
import { currentLogin } from "./renew-login";

export interface SignIn {
  /** The job's variables, with the credential that it names and no rival one. */
  variables: Environment;
  /** For the worker's own login: the variables to lay over those, as they are now. Rejects with a Fault. */
  borrow: (() => Promise<Environment>) | null;
}

/** Throws a Fault that says what to do, if nothing signs the agent in. */
export function signIn(agent: AgentDefinition, job: IterationJob, machine: Machine): SignIn {
  const chosen = chooseCredential(agent, job, machine);
  const { variables } = chosen;
  for (const { baseUrlVariable, defaultBaseUrl, keyVariables } of providersOf(agent)) {
    const url = variables[baseUrlVariable];
    if (url && !targetOfUrl(url)) throw new Fault("not_signed_in", `${baseUrlVariable} is not an http or https URL.`);
    if (!url && !defaultBaseUrl && keyVariables.some((name) => variables[name])) {
      throw refusal(agent, `This key needs its provider's address, in ${baseUrlVariable}.`);
    }
  }
  return chosen;
}

function chooseCredential(agent: AgentDefinition, job: IterationJob, machine: Machine): SignIn {
  const { credential, model } = job.agent;
  const given = toEnvironment(job.variables);
  const accepted = [...slotsFor(agent, model).map(({ variable }) => variable), ...agent.providerVariables];
  if (!credential && (accepted.length === 0 || accepted.some((name) => given[name]))) {
    return { variables: given, borrow: null };
  }
  const others = Object.fromEntries(Object.entries(given).filter(([name]) => !accepted.includes(name)));
  if (!credential || credential.kind === "worker_login") {
    return { variables: others, borrow: borrowLogin(agent, accepted, machine) };
  }
  const variable = variableFor(agent, credential.kind, model);
  if (variable) return { variables: { ...others, [variable]: credential.value.trim() }, borrow: null };
  const what = credential.kind === "api_key" ? "API key" : "subscription token";
  throw refusal(agent, `${agent.label} takes no ${what}${model ? ` for ${model}` : ""}.`);
}

function refusal(agent: AgentDefinition, cause: string): Fault {
  const storing = agent.credentials.length > 0 ? " The dashboard's Agents page stores a key for all your runs." : "";
  return new Fault("not_signed_in", `${cause} ${agent.signInHelp}${storing}`);
}

function borrowLogin(agent: AgentDefinition, accepted: string[], machine: Machine): () => Promise<Environment> {
  const { login } = agent;
  if (!login || !hasLogin(agent.name, machine)) throw refusal(agent, `${agent.label} is not signed in.`);
  const requireConsent = () => {
    if (isLoginShared(machine.dataFolder, agent.name)) return;
    throw refusal(
      agent,
      `${agent.label} is signed in on the worker, but runs may use that login only once its owner agrees, ` +
        `with \`ralph-fleet agent share-login ${agent.name}\` on that machine.`,
    );
  };
  requireConsent();
  return async () => {
    requireConsent();
    const { variables } = await currentLogin(agent, login, machine);
    const isWanted = (name: string) => accepted.includes(name) || !agent.credentialVariables.includes(name);
    const borrowed = Object.fromEntries(Object.entries(variables).filter(([name, value]) => value && isWanted(name)));
    if (!accepted.some((name) => borrowed[name])) {
      throw refusal(agent, `The worker's ${agent.label} login holds no token or key that a run can use.`);
    }
    // The machine says where its login may go. A run that could would only have to name a server of its own.
    for (const { keyVariables, baseUrlVariable, defaultBaseUrl } of providersOf(agent)) {
      if (!keyVariables.some((name) => borrowed[name])) continue;
      borrowed[baseUrlVariable] = machine.environment[baseUrlVariable] || defaultBaseUrl || "";
    }
    return borrowed;
  };
}
