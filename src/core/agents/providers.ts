import { type Target, targetOfUrl } from "../network/hosts";
import type { AgentDefinition, CredentialSlot, Environment } from "./definition";

/** A model's API whose key the worker can keep outside the sandbox. */
export interface Provider {
  name: string;
  keyVariables: string[];
  baseUrlVariable: string;
  /** Null: the run has to name one. */
  defaultBaseUrl: string | null;
  /** Clients in general heed its base URL variable, so the gateway stands in for it whatever the agent. */
  isCommon?: true;
}

const CHATGPT: Provider = {
  name: "chatgpt",
  keyVariables: ["CHATGPT_ACCESS_TOKEN"],
  baseUrlVariable: "CHATGPT_BASE_URL",
  defaultBaseUrl: "https://chatgpt.com/backend-api/codex",
};

export const PROVIDERS: readonly Provider[] = [
  {
    name: "anthropic",
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
    baseUrlVariable: "ANTHROPIC_BASE_URL",
    defaultBaseUrl: "https://api.anthropic.com",
    isCommon: true,
  },
  {
    name: "openai",
    keyVariables: ["OPENAI_API_KEY", "CODEX_API_KEY"],
    baseUrlVariable: "OPENAI_BASE_URL",
    defaultBaseUrl: "https://api.openai.com/v1",
    isCommon: true,
  },
  {
    name: "google",
    keyVariables: ["GEMINI_API_KEY"],
    baseUrlVariable: "GOOGLE_GEMINI_BASE_URL",
    defaultBaseUrl: "https://generativelanguage.googleapis.com",
    isCommon: true,
  },
  {
    name: "openrouter",
    keyVariables: ["OPENROUTER_API_KEY"],
    baseUrlVariable: "OPENROUTER_BASE_URL",
    defaultBaseUrl: "https://openrouter.ai/api/v1",
  },
  {
    name: "copilot",
    keyVariables: ["COPILOT_PROVIDER_API_KEY"],
    baseUrlVariable: "COPILOT_PROVIDER_BASE_URL",
    defaultBaseUrl: null,
  },
  CHATGPT,
];

/** Those that the gateway stands in for, when this agent runs. */
export function providersOf({ credentialVariables }: AgentDefinition): Provider[] {
  return PROVIDERS.filter(
    ({ isCommon, keyVariables }) => isCommon || keyVariables.some((name) => credentialVariables.includes(name)),
  );
}

/** For an agent that takes these providers' own API keys, and models named PROVIDER/MODEL. */
export function keysOf(...names: string[]): CredentialSlot[] {
  return PROVIDERS.filter(({ name }) => names.includes(name)).flatMap(({ name, keyVariables }) =>
    keyVariables.slice(0, 1).map((variable) => ({ kind: "api_key" as const, variable, provider: name })),
  );
}

export interface Access {
  provider: string;
  keyVariable: string;
  baseUrl: string;
}

/** How to reach each provider for which there is a key. */
export function accessIn(environment: Environment): Access[] {
  return PROVIDERS.flatMap(({ name, keyVariables, baseUrlVariable, defaultBaseUrl }) => {
    const keyVariable = keyVariables.find((variable) => environment[variable]);
    const baseUrl = (environment[baseUrlVariable] || defaultBaseUrl)?.replace(/\/$/, "");
    return keyVariable && baseUrl ? [{ provider: name, keyVariable, baseUrl }] : [];
  });
}

/** A word that goes into a host's name. */
const label = (text: string | undefined, fallback: string) => (text && /^[a-z0-9-]+$/.test(text) ? text : fallback);

/** By the variable that shows a provider to be in use. Never a wildcard under which anyone can rent a name. */
const HOSTS: Record<string, (environment: Environment) => string[]> = {
  ...Object.fromEntries(
    PROVIDERS.filter(({ isCommon }) => isCommon).flatMap(({ keyVariables, defaultBaseUrl }) =>
      keyVariables.map((name) => [name, () => (defaultBaseUrl ? [new URL(defaultBaseUrl).hostname] : [])]),
    ),
  ),
  OPENROUTER_API_KEY: () => ["openrouter.ai"],
  FACTORY_API_KEY: () => ["api.factory.ai"],
  CLAUDE_CODE_USE_BEDROCK: ({ AWS_REGION }) =>
    ["bedrock-runtime", "bedrock", "sts"].map(
      (service) => `${service}.${label(AWS_REGION, "us-east-1")}.amazonaws.com`,
    ),
  CLAUDE_CODE_USE_VERTEX: ({ CLOUD_ML_REGION }) =>
    ["oauth2", "aiplatform", `${label(CLOUD_ML_REGION, "us-east5")}-aiplatform`].map((api) => `${api}.googleapis.com`),
  ANTHROPIC_FOUNDRY_RESOURCE: ({ ANTHROPIC_FOUNDRY_RESOURCE }) => [
    `${label(ANTHROPIC_FOUNDRY_RESOURCE, "")}.services.ai.azure.com`,
  ],
};

export function modelHostsIn(environment: Environment): string[] {
  return Object.entries(HOSTS).flatMap(([name, hosts]) => (environment[name] ? hosts(environment) : []));
}

/** Not any BASE_URL: a project's own often names a server that its tests start inside, and that needs the port. */
const MODEL_WORD =
  /(^|_)(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|COPILOT|OPENROUTER|OLLAMA|BEDROCK|LITELLM|LLM|MODEL|AMP)(_|$)/;

/** The variables that hold the URL of a model's API. */
export function endpointsIn(environment: Environment): { name: string; url: string; target: Target }[] {
  return Object.entries(environment).flatMap(([name, url]) => {
    const target = MODEL_WORD.test(name) ? targetOfUrl(url) : null;
    return target ? [{ name, url, target }] : [];
  });
}
