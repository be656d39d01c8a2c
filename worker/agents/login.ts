import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { findAgent } from "@/core/agents";
import type { LoginSource } from "@/core/agents/definition";
import { type Fields, parseFields } from "@/core/agents/json";
import { UserError } from "@/core/errors";
import { ifPresent } from "../files";
import type { Machine } from "../machine";

type Owner = Pick<Machine, "userHome" | "environment">;

export function loginFile({ folder, folderVariable, file }: LoginSource, { userHome, environment }: Owner): string {
  return join((folderVariable && environment[folderVariable]) || join(userHome, folder), file);
}

export function readLoginFile(file: string): Fields {
  return parseFields(ifPresent(() => readFileSync(file, "utf8")) ?? "") ?? {};
}

const consentFile = (home: string, agentName: string) => join(home, "shared-logins", agentName);

/** Whether this machine's user is signed in to the agent. The login is not read until it is shared. */
export function hasLogin(agentName: string, owner: Owner = { userHome: homedir(), environment: process.env }): boolean {
  const login = findAgent(agentName)?.login;
  return login ? existsSync(loginFile(login, owner)) : false;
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
