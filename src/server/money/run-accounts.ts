import type { World } from "@/core/engine/events";
import { type LookedUp, lookUp } from "@/core/profiles/look-up";
import type { Means } from "@/core/profiles/payer";
import { mayUse } from "@/core/profiles/profile";
import type { Variable } from "@/protocol/job";
import { openVariables } from "../engine/load";
import type { Session } from "../engine/session";
import { meansOf } from "../profile/means";
import type { Workers } from "../worker/workers";
import type { Accounting } from "./accounting";

/** What one change to a run needs of the accounting. */
export class RunAccounts {
  constructor(
    private readonly accounting: Accounting,
    private readonly workers: Workers,
  ) {}

  /** What the engine sees during one event. */
  view({ loaded, vault, writes }: Session): Pick<World, "lookUp" | "coolDown" | "monthlyBudget"> {
    const { catalog, quotas, budgets } = this.accounting;
    const { row, state, projectVariables } = loaded;
    const known = new Map<string, LookedUp>();
    let means: Means | undefined;
    return {
      lookUp: (choice) => {
        means ??= meansOf(catalog, this.workers, {
          runId: row.id,
          projectId: row.projectId,
          startedById: row.startedById,
          runVariables: openVariables(vault, writes.run?.sealedVariables ?? row.sealedVariables),
          projectVariables,
        });
        const name = JSON.stringify(choice);
        const found = known.get(name) ?? lookUp(catalog.profiles, means, choice);
        known.set(name, found);
        return found;
      },
      coolDown: (key) => quotas.coolDowns.find(key),
      monthlyBudget: budgets.of(row.projectId).budgetFor(state, Date.now()),
    };
  }

  /** In the same tick as the decision, so that no other run can be given the same money. */
  reserve({ loaded, state }: Session): void {
    this.accounting.budgets.of(loaded.row.projectId).propose(loaded.state, state);
  }

  /** The stored credentials that the run's agents may have seen. */
  secrets({ loaded }: Session): Variable[] {
    const { catalog } = this.accounting;
    const personId = catalog.personId(loaded.row.startedById);
    return catalog.credentials.flatMap((credential) => {
      const { name, value } = credential;
      return value !== null && mayUse(credential, personId) ? { name, value, isSecret: true } : [];
    });
  }
}
