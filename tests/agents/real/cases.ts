const anthropic = (model) => ({ model, variable: "ANTHROPIC_BASE_URL", path: "" });
const openai = (model) => ({ model, variable: "OPENAI_BASE_URL", path: "/v1" });
const google = (model) => ({ model, variable: "GOOGLE_GEMINI_BASE_URL", path: "" });
const openrouter = { model: "openrouter/openai/gpt-4o", variable: "OPENROUTER_BASE_URL", path: "/v1" };

/** The ways in which each agent is signed in. The first goes through every case, the others through "success". */
export const ROUTES = {
  claude: [anthropic("claude-sonnet-4-5"), { ...anthropic("claude-sonnet-4-5"), kind: "subscription" }],
  codex: [openai("gpt-5.5"), { ...openai("gpt-5.5"), variable: "CHATGPT_BASE_URL", kind: "subscription" }],
  opencode: [
    anthropic("anthropic/claude-sonnet-4-5"),
    openai("openai/gpt-5.4"),
    google("google/gemini-2.5-pro"),
    openrouter,
  ],
  gemini: [google("gemini-2.5-pro")],
  copilot: [
    anthropic("anthropic/claude-sonnet-4.5"),
    openai("openai/gpt-4.1"),
    { ...openai("gpt-4.1"), variable: "COPILOT_PROVIDER_BASE_URL" },
  ],
  droid: [anthropic("anthropic/claude-sonnet-4-5"), openai("openai/gpt-5.4")],
  pi: [anthropic("anthropic/claude-sonnet-4-5"), openai("openai/gpt-5.4"), google("google/gemini-2.5-pro"), openrouter],
};

export const KEY = "dummy-key-for-the-scripted-model";
export const REPLY = { fresh: 1_000, output: 50 };
/** Those of Claude Sonnet, which some agents know themselves: $0.00375 a reply. */
export const PRICES = { fresh: 3e-6, cacheRead: 3e-7, cacheWrite: 3.75e-6, output: 15e-6 };
export const WAIT_SECONDS = 3_600;
