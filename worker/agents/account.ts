import type { SecretKind } from "@/core/agents/credentials";
import type { AgentFailure } from "@/core/agents/events";
import { busiestModel, type Spending, settle, type TokenPrices } from "@/core/agents/spending";
import { formatCost } from "@/core/format";
import type { JobAgent } from "@/protocol/job";
import type { ModelTraffic } from "../network/model-traffic";
import type { Observer } from "./observer";

/** What one iteration has used, by the agent's word and the gateway's count, and whether that is all it may. */
export class Account {
  readonly budgetUsd: number | null;
  /** Null while the answer is awaited, and for a model that has no price. */
  private readonly learned = new Map<string, TokenPrices | null>();

  constructor(
    private readonly agent: JobAgent,
    private readonly billing: SecretKind | null,
    private readonly observer: Observer,
    private readonly traffic: ModelTraffic,
    private readonly findPrices: (model: string) => Promise<TokenPrices | null> | undefined,
  ) {
    this.budgetUsd = billing === "subscription" ? null : agent.budgetUsd;
  }

  spending(): Spending {
    const { observer, traffic, agent, billing } = this;
    const models = traffic.models();
    const prices = agent.prices ?? this.learned.get(busiestModel(models) ?? "") ?? null;
    return { ...settle(observer.reported, traffic.usage(), prices), isPartial: traffic.isPartial(), models, billing };
  }

  /** Only a reply tells which model is behind an agent's default or an alias. No request waits for its price. */
  learnPrices(): void {
    if (this.agent.prices) return;
    for (const { model } of this.traffic.models()) {
      if (!model || this.learned.has(model)) continue;
      this.learned.set(model, null);
      this.findPrices(model)?.then(
        (prices) => this.learned.set(model, prices),
        () => this.learned.delete(model),
      );
    }
  }

  /** Null while there is money left. */
  overBudget(): AgentFailure | null {
    const { costUsd } = this.spending();
    if (this.budgetUsd === null || costUsd === null || costUsd < this.budgetUsd) return null;
    const message = `It spent ${formatCost(costUsd)}, and its budget was ${formatCost(this.budgetUsd)}.`;
    return { kind: "budget", message, resetsAt: null };
  }
}
