import { DAY_MS } from "../time";
import type { AgentFailure } from "./events";
import { asAmount, asFields, asList, asText, dig, type Fields, firstText, parseJson } from "./json";

/** A provider's refusal, as the key gateway saw it or as an agent passes it on. */
export interface ApiError {
  /** Null for an error inside a stream that had begun well. */
  status: number | null;
  /** Parsed, if it is JSON. */
  body: unknown;
  /** With names in lower case. */
  headers?: Fields;
  /** Epoch milliseconds at which it came, if known. A stated wait counts from then. */
  at?: number | null;
}

type Kind = AgentFailure["kind"];

/** By the provider's code for the error. The first that matches counts, as an error may carry several. */
const CODES: [Kind, RegExp][] = [
  ["context", /^(context_length_exceeded|request_too_large)$/],
  ["quota", /^(insufficient_quota|usage_limit_reached|usage_not_included|billing_\w+|QUOTA_EXHAUSTED)$|PerDay/],
  ["login", /^(authentication_error|invalid_api_key|token_expired|API_KEY_INVALID|UNAUTHENTICATED)$/],
  ["rate_limit", /^(rate_limit_error|rate_limit_exceeded|RESOURCE_EXHAUSTED)$/],
  ["outage", /^(overloaded_error|api_error|server_error|server_is_overloaded|UNAVAILABLE)$/],
];

/** Anthropic and Google give these the code of any bad request, so the error's own message has to tell. */
const BAD_REQUESTS: [Kind, RegExp][] = [
  ["context", /prompt is too long|exceeds? (the )?context (limit|window)|maximum context length|input token count/i],
  ["quota", /credit balance is too low|reached your specified .{0,20}usage limits/i],
];

/** A later reset is taken for a mistake, since it would stop a credential for good. */
const MAX_WAIT_MS = 32 * DAY_MS;

export function kindOfStatus(status: number | null): Kind {
  if (status === 401 || status === 403) return "login";
  if (status === 402) return "quota";
  if (status === 413) return "context";
  if (status === 429) return "rate_limit";
  return status !== null && (status >= 500 || status === 408) ? "outage" : "other";
}

export function readApiError({ status, body, headers = {}, at = null }: ApiError): AgentFailure {
  const outer = Array.isArray(body) ? body[0] : body;
  const error = asFields(dig(outer, "error") ?? outer);
  const details = asList(error.details).map(asFields);
  const codes = [
    ...[error.type, error.code, error.status],
    ...details.flatMap(({ reason, violations }) => [reason, ...asList(violations).map((one) => dig(one, "quotaId"))]),
    headers["anthropic-ratelimit-unified-status"] === "rejected" && status === 429 && "usage_limit_reached",
  ].map(asText);
  const said = firstText(error.message, dig(outer, "error"), error.detail, body).trim();
  const kind =
    CODES.find(([, pattern]) => codes.some((code) => pattern.test(code)))?.[0] ??
    (status === 400 ? BAD_REQUESTS.find(([, pattern]) => pattern.test(said))?.[0] : undefined) ??
    kindOfStatus(status);
  const waits = kind === "quota" || kind === "rate_limit" || kind === "outage";
  return {
    kind,
    message: [status, said.slice(0, 1_000)].filter(Boolean).join(" "),
    resetsAt: waits ? readReset(kind, error, details, headers, at) : null,
  };
}

function readReset(kind: Kind, error: Fields, details: Fields[], headers: Fields, at: number | null): number | null {
  const seconds = (value: unknown) => (asAmount(value) ?? Number.parseFloat(asText(value))) * 1000;
  const from = at ?? Number.NaN;
  const retryAfter = asText(headers["retry-after"]);
  const candidates = [
    seconds(error.resets_at),
    from + seconds(error.resets_in_seconds),
    // It is sent with every answer, and says nothing about a passing limit.
    kind === "quota" ? seconds(headers["anthropic-ratelimit-unified-reset"]) : Number.NaN,
    from + seconds(headers["retry-after-ms"]) / 1000,
    /^[\d.]+$/.test(retryAfter) ? from + seconds(retryAfter) : Date.parse(retryAfter),
    ...details.map(({ retryDelay }) => from + seconds(retryDelay)),
  ];
  const reset = candidates.find(
    (time) => time > 0 && Number.isFinite(time) && (at === null || time < at + MAX_WAIT_MS),
  );
  return reset === undefined ? null : Math.round(reset);
}

/** The error of a provider's client library, whose message is the status and then the body. */
export function readClientError(message: string): AgentFailure {
  const [, status, rest = message] = /^(\d{3}):? ([\s\S]*)/.exec(message) ?? [];
  const body = parseJson(rest) ?? rest;
  const failure = readApiError({ status: status ? Number(status) : asAmount(dig(body, "error", "code")), body });
  return /^(Connection error|Request timed out|fetch failed)/.test(message) ? { ...failure, kind: "outage" } : failure;
}
