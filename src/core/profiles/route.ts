/** "api": by the token. "subscription": a plan, which dollar limits leave out. "none": no key that could be metered. */
export type Billing = "api" | "subscription" | "none";

/** What an iteration's tokens are billed to. Holds no secret. */
export interface Payer {
  /** The same for the same secret, wherever it is stored. Cool-downs go by it. */
  key: string;
  /** Such as "the project's ANTHROPIC_API_KEY". */
  label: string;
  billing: Billing;
  source: "credential" | "run" | "project" | "worker" | "none";
  credentialId: string | null;
  /** The one worker that has the login. */
  workerId: string | null;
}

/** Who runs an iteration, and at whose cost. */
export interface Route {
  profile: string | null;
  agent: string;
  model: string | null;
  payer: Payer;
  /** It stands in for a profile that is at a limit. */
  isFallback: boolean;
}

/** What the settings ask for, before it is looked up. A profile's `model` replaces that profile's own. */
export type Choice =
  | { profile: string; model: string | null }
  | { profile: null; agent: string; command: string | null; model: string | null };

export function isSameRoute(a: Route, b: Route): boolean {
  return (
    a.profile === b.profile &&
    a.agent === b.agent &&
    a.model === b.model &&
    a.isFallback === b.isFallback &&
    a.payer.key === b.payer.key &&
    a.payer.workerId === b.payer.workerId
  );
}

/** "cheap (claude, claude-haiku-4-5)", or "claude". */
export function describeRoute({ profile, agent, model }: Pick<Route, "profile" | "agent" | "model">): string {
  const own = [agent, model].filter(Boolean).join(", ");
  return profile === null || profile === own ? own : `${profile} (${own})`;
}

export const BILLING_LABELS: Record<Billing, string> = {
  api: "Billed by the token",
  subscription: "Covered by a subscription",
  none: "No key is known",
};

/** What a person does about a login that the provider refused. */
export function signInAdvice({ source, label }: Payer): string {
  switch (source) {
    case "credential":
      return `Replace ${label} on the Agents page, or choose another profile, then resume.`;
    case "run":
      return `Resume with a new value for ${label} (--env NAME), or choose another profile.`;
    case "project":
      return `Replace ${label} in the project's variables, then resume.`;
    case "worker":
      return "Sign in again on that worker, or add a long-lived token on the Agents page, then resume.";
    case "none":
      return "Add a credential on the Agents page, or give a key with --env, then resume.";
  }
}
