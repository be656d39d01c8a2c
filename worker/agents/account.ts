import type { SecretKind } from "@/core/agents/credentials";
import type { AgentFailure } from "@/core/agents/events";
import { type Spending, settle } from "@/core/agents/spending";
import { formatCost } from "@/core/format";
import type { JobAgent } from "@/protocol/worker";
import type { ModelTraffic } from "../network/model-traffic";
import type { Observer } from "./observer";

/** What one iteration has used, by the agent's word and the gateway's count, and whether that is all it may. */
export class Account {
  readonly budgetUsd: number | null;

  constructor(
    private readonly agent: JobAgent,
    private readonly billing: SecretKind | null,
    private readonly observer: Observer,
    private readonly traffic: ModelTraffic,
  ) {
    this.budgetUsd = billing === "subscription" ? null : agent.budgetUsd;
  }

  spending(): Spending {
    const { observer, traffic, agent, billing } = this;
    return { ...settle(observer.reported, traffic.usage(), agent.prices), models: traffic.models(), billing };
  }

  /** Null while there is money left. */
  overBudget(): AgentFailure | null {
    const { costUsd } = this.spending();
    if (this.budgetUsd === null || costUsd === null || costUsd < this.budgetUsd) return null;
    const message = `It spent ${formatCost(costUsd)}, and its budget was ${formatCost(this.budgetUsd)}.`;
    return { kind: "budget", message, resetsAt: null };
  }
}
