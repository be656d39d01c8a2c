import type { AgentFailure, TokenUsage } from "@/core/agents/events";
import { MAX_METERED_MODELS, NO_TOKENS, type Spending, sumUsage } from "@/core/agents/spending";

/** After this many refusals in a row the agent is ended, so that the run waits or asks without holding a slot. */
const MAX_REFUSALS: Partial<Record<AgentFailure["kind"], number>> = { login: 2, quota: 2, rate_limit: 4, outage: 4 };
/** Some agents would sit out any wait in silence. */
const MAX_STATED_WAIT_MS = 60_000;
/** Time for an agent to give up by itself, or to turn to another model. */
const GRACE_MS = 2_000;

export interface TrafficListener {
  /** Asked before each paid request. A reason ends the agent. */
  objection(): AgentFailure | null;
  onHalt(failure: AgentFailure): void;
  onLife(): void;
  onUsage(): void;
}

/** One paid request. */
export interface ModelCall {
  model: string;
  /** Running totals of its reply. */
  usage: TokenUsage | null;
  refusal: AgentFailure | null;
  /** The provider has begun a reply, and has not taken it back with an error. So it is billed, even if it breaks off. */
  isAccepted: boolean;
  /** How many refusals there had been when it set out. Requests that are refused side by side count once. */
  readonly round: number;
}

/** What an iteration's requests to its model have used, and how the provider has answered. */
export class ModelTraffic {
  /** The latest answer, if it was a refusal. */
  refusal: AgentFailure | null = null;
  private refusals = 0;
  private readonly open = new Set<ModelCall>();
  private readonly ended = new Map<string, TokenUsage>();
  private hasReplies = false;
  private hasUncounted = false;
  private grace: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(readonly listener: TrafficListener) {}

  /** Null: it may not be made, and the agent is being ended. */
  begin(): ModelCall | null {
    clearTimeout(this.grace);
    const objection = this.listener.objection() ?? (this.hasTriedEnough() ? this.refusal : null);
    if (objection) this.listener.onHalt(objection);
    if (objection || this.isClosed) return null;
    const call = { model: "", usage: null, refusal: null, isAccepted: false, round: this.refusals };
    this.open.add(call);
    return call;
  }

  /** `isAnswered`: the provider's answer came whole. A request that the agent drops says nothing about the provider. */
  end(call: ModelCall, isAnswered: boolean): void {
    if (!this.open.delete(call)) return;
    if (call.usage) addTo(this.ended, call.model, call.usage);
    this.hasUncounted ||= isUncounted(call);
    if (call.refusal) {
      this.refusal = call.refusal;
      if (call.round >= this.refusals) this.refusals++;
    } else if (isAnswered || call.usage) {
      this.hasReplies = true;
      this.refusal = null;
      this.refusals = 0;
    }
    if (this.isClosed) return;
    if (call.usage || call.isAccepted) this.listener.onUsage();
    const { refusal } = this;
    const isLong = refusal?.kind === "quota" || (refusal?.resetsAt ?? 0) > Date.now() + MAX_STATED_WAIT_MS;
    if (refusal && this.open.size === 0 && (isLong || this.hasTriedEnough())) {
      this.grace = setTimeout(() => this.listener.onHalt(refusal), GRACE_MS);
    }
  }

  /** Whether the agent is waiting for nothing from the provider. */
  isBetweenReplies(): boolean {
    return this.open.size === 0 && this.refusal === null;
  }

  /** Replies that are still coming count with what they have stated so far. */
  models(): Spending["models"] {
    const all = new Map(this.ended);
    for (const { model, usage } of this.open) if (usage) addTo(all, model, usage);
    return [...all].map(([model, usage]) => ({ model, usage }));
  }

  /** Null if nothing was counted, unless that is because every request was refused. */
  usage(): TokenUsage | null {
    const models = this.models();
    if (models.length > 0) return sumUsage(models.map(({ usage }) => usage));
    return this.refusal && !this.hasReplies && !this.isPartial() ? NO_TOKENS : null;
  }

  /** Whether a reply has stated no tokens. OpenAI's states them only at its very end. */
  isPartial(): boolean {
    return this.hasUncounted || [...this.open].some(isUncounted);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.grace);
  }

  private hasTriedEnough(): boolean {
    return this.refusal !== null && this.refusals >= (MAX_REFUSALS[this.refusal.kind] ?? Number.POSITIVE_INFINITY);
  }
}

const isUncounted = ({ isAccepted, usage }: ModelCall) => isAccepted && !usage;

/** Past the limit, further models share the one without a name. */
function addTo(totals: Map<string, TokenUsage>, model: string, usage: TokenUsage): void {
  const name = totals.has(model) || totals.size < MAX_METERED_MODELS - 1 ? model : "";
  totals.set(name, sumUsage([totals.get(name) ?? NO_TOKENS, usage]));
}
