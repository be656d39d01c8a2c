import type { AgentEvent } from "./events";
import { type Fields, parseFields } from "./json";

export const PROMPT_WAYS = ["stdin", "argument", "variable", "file"] as const;
export type PromptVia = (typeof PROMPT_WAYS)[number];

export type Environment = Record<string, string>;

export interface StartOptions {
  command: string | null;
  model: string | null;
  /** Null: no dollar limit applies. */
  budgetUsd: number | null;
  /** Whether the worker adds flags or the prompt after `arguments`. */
  hasMoreArguments: boolean;
  /** What it will run with: the gateway's tokens and base URLs stand in for the real ones. */
  environment: Environment;
}

export interface Start {
  arguments: string[];
  /** Defaults, which the project's variables override. */
  environment?: Environment;
  /** Written into its home, by path. */
  files?: Record<string, string>;
}

/** A variable that signs an agent in. */
export interface CredentialSlot {
  kind: "api_key" | "subscription";
  variable: string;
  /** For an agent that serves several: the PROVIDER of the models, named PROVIDER/MODEL, that it is for. */
  provider?: string;
  /** Open while it is in use, for a service that the key gateway does not stand in for. */
  hosts?: string[];
}

export interface Login {
  /** What hands it to the agent. */
  variables: Environment;
  expiresAt: number | null;
  refreshToken: string | null;
}

/** Where an agent keeps the login of a machine's owner, and how a run may borrow it. */
export interface LoginSource {
  /** Relative to the home. */
  folder: string;
  /** Names another folder, when set. */
  folderVariable?: string;
  file: string;
  read(saved: Fields): Login;
  /** For an OAuth login. `update` gives the file's new content from the token endpoint's answer. */
  renewal?: { url: string; clientId: string; update(saved: Fields, answer: Fields, now: number): Fields };
}

export interface AgentDefinition {
  name: string;
  label: string;
  /** Looked for on the worker's PATH. */
  program: string;
  /** Whether the tests run the real program. */
  isTried: boolean;
  start(options: StartOptions): Start;
  /** Null: the job chooses. */
  promptVia: PromptVia | null;
  /** In the order in which the agent prefers them. Empty if it needs none. */
  credentials: CredentialSlot[];
  /** The variables of `credentials`. */
  credentialVariables: string[];
  /** Each of these chooses a cloud provider, which has credentials of its own. */
  providerVariables: string[];
  /** What to do when it is not signed in. */
  signInHelp: string;
  login: LoginSource | null;
  /** Where it calls home without need. The sandbox blocks these without telling anyone. */
  needlessHosts: string[];
  /** Whether it states dollars itself. */
  reportsCost: boolean;
  /** It tells of a tool call only once that has ended. */
  reportsToolsLate: boolean;
  /** Its plain text holds its tools' output too, so only a marker at the very end can be its own. */
  printsToolOutput: boolean;
  /** A file in its home that holds its totals once it has exited. */
  report: { file: string; read(saved: Fields): AgentEvent[] } | null;
  /** The HTTP status that an exit code stands for. */
  statusOfExit(code: number): number | null;
  /** Null: its stdout is plain text, and is its final message. */
  parseLine: ((line: string) => AgentEvent[]) | null;
}

type Given = Pick<AgentDefinition, "name" | "label" | "start"> &
  Partial<Omit<AgentDefinition, "credentialVariables" | "parseLine">> & {
    /** Reads one line of JSON. Null: an event that is not known. */
    readEvent?(event: Fields): AgentEvent[] | null;
  };

export function defineAgent({ readEvent, credentials = [], ...given }: Given): AgentDefinition {
  const credentialVariables = [...new Set(credentials.map(({ variable }) => variable))];
  return {
    program: given.name,
    isTried: false,
    promptVia: "stdin",
    credentials,
    credentialVariables,
    providerVariables: [],
    signInHelp: `Give the run a key (--env ${credentialVariables[0]}), or add one to the project's secrets.`,
    login: null,
    needlessHosts: [],
    reportsCost: false,
    reportsToolsLate: false,
    printsToolOutput: false,
    report: null,
    statusOfExit: () => null,
    parseLine: readEvent
      ? (line) => {
          const event = parseFields(line);
          return event ? (readEvent(event) ?? [{ type: "unknown", text: line }]) : [{ type: "plain", text: line }];
        }
      : null,
    ...given,
  };
}

/** A flag with its value, or nothing without one. */
export function option(flag: string, value: string | null): string[] {
  return value ? [flag, value] : [];
}
