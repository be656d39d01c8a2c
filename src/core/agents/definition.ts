import type { AgentEvent } from "./events";

export interface AgentOptions {
  command: string | null;
  model: string | null;
  budgetUsd: number;
}

/** Where an agent keeps the login of a machine's owner, and how a run may borrow it. */
export interface LoginSource {
  /** Relative to the home. */
  folder: string;
  /** Names another folder, when set. */
  folderVariable: string;
  file: string;
  /** The variable that hands the token to the agent. */
  variable: string;
  read(text: string): { token: string; expiresAt: number | null } | null;
}

export interface AgentDefinition {
  name: string;
  label: string;
  /** Looked for on the worker's PATH. */
  program: string;
  arguments(options: AgentOptions): string[];
  /** Defaults, which the project's variables override. */
  environment: Record<string, string>;
  /** Any one of these signs the agent in. Empty if it needs none. */
  credentialVariables: string[];
  /** Each of these chooses a cloud provider, which has credentials of its own. */
  providerVariables: string[];
  /** What to do when it is not signed in. */
  signInHelp: string;
  login: LoginSource | null;
  /** Null: its stdout is plain text, and is its final message. */
  parseLine: ((line: string) => AgentEvent[]) | null;
}
