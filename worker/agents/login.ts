import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type AgentDefinition, findAgent } from "@/core/agents";
import { UserError } from "@/core/errors";
import type { Variable } from "@/protocol/worker";
import { Fault } from "../fault";
import { ifPresent } from "../files";
import type { Machine } from "../machine";

type Owner = Pick<Machine, "userHome" | "environment">;

function loginFile({ login }: AgentDefinition, { userHome, environment }: Owner): string | null {
  return login && join(environment[login.folderVariable] || join(userHome, login.folder), login.file);
}

const consentFile = (home: string, agentName: string) => join(home, "shared-logins", agentName);

/** Whether this machine's user is signed in to the agent. The login is not read until it is shared. */
export function hasLogin(agentName: string, owner: Owner = { userHome: homedir(), environment: process.env }): boolean {
  const agent = findAgent(agentName);
  const file = agent && loginFile(agent, owner);
  return file ? existsSync(file) : false;
}

export function isLoginShared(home: string, agentName: string): boolean {
  return existsSync(consentFile(home, agentName));
}

export function setLoginShared(home: string, agentName: string, shared: boolean): void {
  if (!findAgent(agentName)?.login) throw new UserError("bad_input", `"${agentName}" is not an agent with a login.`);
  const file = consentFile(home, agentName);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  if (shared) writeFileSync(file, `${new Date().toISOString()}\n`);
  else rmSync(file, { force: true });
}

/** What must be added to a job's variables to sign its agent in: nothing, or the shared login's access token. */
export function signIn(agent: AgentDefinition, variables: Variable[], machine: Machine): Variable[] {
  const accepted = [...agent.credentialVariables, ...agent.providerVariables];
  if (accepted.length === 0 || variables.some(({ name, value }) => value && accepted.includes(name))) return [];
  const refuse = (cause: string) => new Fault("not_signed_in", `${cause} ${agent.signInHelp}`);
  const file = loginFile(agent, machine);
  if (!agent.login || !file || !existsSync(file)) throw refuse(`${agent.label} is not signed in.`);
  if (!isLoginShared(machine.dataFolder, agent.name)) {
    throw refuse(
      `${agent.label} is signed in on the worker, but runs may use that login only once its owner agrees, ` +
        `with \`ralph-fleet agent share-login ${agent.name}\` on that machine.`,
    );
  }
  const login = agent.login.read(ifPresent(() => readFileSync(file, "utf8")) ?? "");
  if (!login || (login.expiresAt !== null && login.expiresAt <= Date.now())) {
    throw refuse(`The worker's ${agent.label} login has expired. Start \`${agent.program}\` there once to renew it.`);
  }
  return [{ name: agent.login.variable, value: login.token, isSecret: true }];
}
