import type { AgentEvent } from "./events";

export const PROMPT_WAYS = ["stdin", "argument", "variable", "file"] as const;
export type PromptVia = (typeof PROMPT_WAYS)[number];

export interface AgentOptions {
  command: string | null;
  model: string | null;
  /** Null: no dollar limit applies. */
  budgetUsd: number | null;
}

/** A variable that signs an agent in. */
export interface CredentialSlot {
  kind: "api_key" | "subscription";
  variable: string;
  /** For an agent that serves several: the PROVIDER of the models, named PROVIDER/MODEL, that it is for. */
  provider?: string;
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
  /** In the order in which the agent prefers them. Empty if it needs none. */
  credentials: CredentialSlot[];
  /** Besides its model's provider. */
  hosts: string[];
  /** Whether it states dollars itself. */
  reportsCost: boolean;
  /** The variables of `credentials`. */
  credentialVariables: string[];
  /** Each of these chooses a cloud provider, which has credentials of its own. */
  providerVariables: string[];
  /** What to do when it is not signed in. */
  signInHelp: string;
  login: LoginSource | null;
  /** Null: its stdout is plain text, and is its final message. */
  parseLine: ((line: string) => AgentEvent[]) | null;
}
