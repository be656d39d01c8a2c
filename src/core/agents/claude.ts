import { readClaudeEvent } from "./claude-stream";
import { defineAgent, type LoginSource, option } from "./definition";
import { asAmount, asFields, asText } from "./json";

const login: LoginSource = {
  folder: ".claude",
  folderVariable: "CLAUDE_CONFIG_DIR",
  file: ".credentials.json",
  read(saved) {
    const { accessToken, expiresAt, refreshToken } = asFields(saved.claudeAiOauth);
    return {
      variables: { CLAUDE_CODE_OAUTH_TOKEN: asText(accessToken) },
      expiresAt: asAmount(expiresAt),
      refreshToken: asText(refreshToken) || null,
    };
  },
  renewal: {
    url: "https://platform.claude.com/v1/oauth/token",
    clientId: "9d1c250a-e61b-44d9-88ed-5944d1962f5e",
    update(saved, { access_token, refresh_token, expires_in }, now) {
      const old = asFields(saved.claudeAiOauth);
      const tokens = { accessToken: access_token, refreshToken: refresh_token ?? old.refreshToken };
      return { ...saved, claudeAiOauth: { ...old, ...tokens, expiresAt: now + (asAmount(expires_in) ?? 3600) * 1000 } };
    },
  },
};

export const claudeAgent = defineAgent({
  name: "claude",
  label: "Claude Code",
  isTried: true,
  start: ({ model, budgetUsd }) => ({
    arguments: [
      ...["-p", "--output-format", "stream-json", "--verbose", "--dangerously-skip-permissions"],
      ...option("--max-budget-usd", budgetUsd === null ? null : String(Math.max(budgetUsd, 0.0001))),
      ...option("--model", model),
    ],
    // Left alone it retries for three minutes, even a refused key.
    environment: { CLAUDE_CODE_MAX_RETRIES: "3", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  credentials: [
    { kind: "api_key", variable: "ANTHROPIC_API_KEY" },
    { kind: "api_key", variable: "ANTHROPIC_AUTH_TOKEN" },
    { kind: "subscription", variable: "CLAUDE_CODE_OAUTH_TOKEN" },
    { kind: "api_key", variable: "ANTHROPIC_FOUNDRY_API_KEY" },
    { kind: "api_key", variable: "AWS_BEARER_TOKEN_BEDROCK" },
  ],
  providerVariables: ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"],
  signInHelp:
    "Give the run an API key (--env ANTHROPIC_API_KEY) or a token from `claude setup-token` " +
    "(--env CLAUDE_CODE_OAUTH_TOKEN), or add either to the project's secrets.",
  login,
  reportsCost: true,
  readEvent: readClaudeEvent,
});
