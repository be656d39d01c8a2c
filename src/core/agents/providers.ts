import { type Target, targetOfUrl } from "../network/hosts";

/** A model's API whose key the worker can keep outside the sandbox. */
export interface Provider {
  name: string;
  keyVariables: string[];
  baseUrlVariable: string;
  defaultBaseUrl: string;
}

export const PROVIDERS: readonly Provider[] = [
  {
    name: "anthropic",
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
    baseUrlVariable: "ANTHROPIC_BASE_URL",
    defaultBaseUrl: "https://api.anthropic.com",
  },
  {
    name: "openai",
    keyVariables: ["OPENAI_API_KEY", "CODEX_API_KEY"],
    baseUrlVariable: "OPENAI_BASE_URL",
    defaultBaseUrl: "https://api.openai.com/v1",
  },
  {
    name: "gemini",
    keyVariables: ["GEMINI_API_KEY"],
    baseUrlVariable: "GOOGLE_GEMINI_BASE_URL",
    defaultBaseUrl: "https://generativelanguage.googleapis.com",
  },
];

type Environment = Record<string, string>;

/** A word that goes into a host's name. */
const label = (text: string | undefined, fallback: string) => (text && /^[a-z0-9-]+$/.test(text) ? text : fallback);

/** By the variable that shows a provider to be in use. Never a wildcard under which anyone can rent a name. */
const HOSTS: Record<string, (environment: Environment) => string[]> = {
  ...Object.fromEntries(
    PROVIDERS.flatMap(({ keyVariables, defaultBaseUrl }) =>
      keyVariables.map((name) => [name, () => [new URL(defaultBaseUrl).hostname]]),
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
