import { z } from "zod";
import { formatCost } from "@/core/format";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";

export const getBudget = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run({ db, accounting }, { projectId }) {
    const ledger = accounting.budgets.of((await findProject(db, projectId)).id);
    return { limitUsd: ledger.limitUsd, spentUsd: ledger.spentUsd(Date.now()), reservedUsd: ledger.reservedUsd() };
  },
});

/** It is no setting, so that no run can raise it, and it binds the runs that are under way too. */
export const setBudget = defineOperation({
  permission: "project:configure",
  input: z.object({ projectId: z.string(), limitUsd: z.number().positive().max(100_000_000).nullable() }),
  async run({ db, bus, actor, accounting }, { projectId, limitUsd }) {
    const { monthlyBudgetUsd: before } = await findProject(db, projectId);
    await db.$transaction(async (tx) => {
      await tx.project.update({ where: { id: projectId }, data: { monthlyBudgetUsd: limitUsd } });
      const summary =
        limitUsd === null ? "Removed the monthly budget" : `Set the monthly budget to ${formatCost(limitUsd)}`;
      await recordAudit(tx, actor, { action: "budget.set", summary, projectId, data: { before, after: limitUsd } });
    });
    accounting.budgets.of(projectId).limitUsd = limitUsd;
    bus.emit("changed", "agents");
  },
});
