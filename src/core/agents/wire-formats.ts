import type { TokenUsage } from "./events";
import { asCount, asFields, dig, type Fields, firstText } from "./json";
import { combineUsage, usageBesideCache, usageIncludingCache } from "./spending";

/** One way of asking a model, and of reading what the reply used. */
export interface WireFormat {
  name: "messages" | "responses" | "chat" | "gemini";
  /** Below the base URL and its version. */
  path: RegExp;
  /** The reply's usage after this event, or after its whole body. Null if that says nothing of it. */
  usage(event: Fields, before: TokenUsage): TokenUsage | null;
}

export function readMessagesUsage(usage: unknown): TokenUsage {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens } = asFields(usage);
  return usageBesideCache({
    input: input_tokens,
    cacheRead: cache_read_input_tokens,
    cacheWrite: cache_creation_input_tokens,
    output: output_tokens,
  });
}

function readOpenAiUsage(usage: unknown, input: string, output: string): TokenUsage | null {
  if (!usage) return null;
  return usageIncludingCache({
    input: dig(usage, input),
    cacheRead: dig(usage, `${input}_details`, "cached_tokens"),
    cacheWrite: dig(usage, `${input}_details`, "cache_write_tokens"),
    output: dig(usage, output),
  });
}

const FORMATS: WireFormat[] = [
  {
    name: "messages",
    path: /^messages$/,
    usage(event, before) {
      const usage = event.usage ?? dig(event, "message", "usage");
      // Its counts are running totals, and a later event may leave some out.
      return usage ? combineUsage(before, readMessagesUsage(usage), Math.max) : null;
    },
  },
  {
    name: "responses",
    path: /^responses(\/compact)?$/,
    usage: (event) => readOpenAiUsage(event.usage ?? dig(event, "response", "usage"), "input_tokens", "output_tokens"),
  },
  {
    name: "chat",
    path: /^(openai\/(v1\/|deployments\/[\w.-]+\/)?)?chat\/completions$/,
    usage: (event) => readOpenAiUsage(event.usage, "prompt_tokens", "completion_tokens"),
  },
  {
    name: "gemini",
    path: /^models\/[\w.-]+:(generateContent|streamGenerateContent)$/,
    usage({ usageMetadata }) {
      const count = (name: string) => asCount(dig(usageMetadata, `${name}TokenCount`));
      if (count("prompt") + count("candidates") === 0) return null;
      return usageIncludingCache({
        input: count("prompt") + count("toolUsePrompt"),
        cacheRead: count("cachedContent"),
        output: count("candidates") + count("thoughts"),
      });
    },
  },
];

const FREE_CALLS: Record<string, RegExp> = {
  GET: /^models(\/[\w.:%-]+)?$/,
  POST: /^(messages\/count_tokens|responses\/input_tokens|models\/[\w.-]+:countTokens)$/,
};

/**
 * What a request below a base URL is: a metered format, a free look-up, or null for all else that a key can do, such as
 * files, batches, stored replies, fine-tuning and accounts.
 */
export function classifyCall(method: string, path: string): WireFormat | "free" | null {
  const call = path.replace(/^v1(alpha|beta)?\//, "");
  if (FREE_CALLS[method]?.test(call)) return "free";
  return (method === "POST" && FORMATS.find((format) => format.path.test(call))) || null;
}

export function modelOf(event: Fields): string {
  return firstText(event.model, event.modelVersion, dig(event, "message", "model"), dig(event, "response", "model"));
}

/** An error that comes inside a stream, after its status has said that all is well. */
export function errorOf(event: Fields): unknown {
  return event.error ?? dig(event, "response", "error") ?? (event.type === "error" ? event : null);
}
