import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { Notice, Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Progress } from "@/components/ui/progress";
import { formatCost } from "@/core/format";
import { isNearLimit } from "@/core/money/spend";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";

function Figures({ limitUsd, spentUsd, reservedUsd }: RouterOutputs["money"]["budget"]) {
  const isNear = isNearLimit(spentUsd, limitUsd);
  return (
    <div className="grid grid-cols-1 gap-2 px-4 py-3">
      <p className="flex flex-wrap items-baseline gap-x-2 text-muted-foreground">
        <span className="font-semibold text-foreground text-xl tabular-nums tracking-tight">
          {formatCost(spentUsd)}
        </span>
        {limitUsd === null ? "of known cost this month, with no budget" : `of ${formatCost(limitUsd)} this month`}
      </p>
      {limitUsd !== null && (
        <Progress
          aria-label="Budget used"
          value={(100 * spentUsd) / limitUsd}
          className={isNear ? "text-status-attention" : undefined}
        />
      )}
      {limitUsd !== null && reservedUsd > 0 && (
        <p className="text-muted-foreground text-xs">
          {formatCost(reservedUsd)} is set aside for iterations under way.
        </p>
      )}
      {isNear && (
        <Notice warning>
          {spentUsd < (limitUsd ?? 0)
            ? "Runs stop when the budget is spent."
            : "The budget is spent. Raise it, then resume the runs."}
        </Notice>
      )}
    </div>
  );
}

export function Budget({ projectId }: { projectId: string }) {
  const trpc = useTRPC();
  const budget = useQuery(trpc.money.budget.queryOptions({ projectId }));
  const [isEditing, setEditing] = useState(false);
  const close = () => setEditing(false);
  const save = useMutation(trpc.money.setBudget.mutationOptions({ meta: { inlineError: true }, onSuccess: close }));
  return (
    <Section
      title="Monthly budget"
      description="For all runs together, by the calendar month in UTC. Subscriptions and unknown costs are not counted."
      actions={
        useMay("project:configure", projectId) && (
          <Button variant="outline" onClick={() => setEditing(true)}>
            Set budget
          </Button>
        )
      }
    >
      <Card>
        <QueryBoundary query={budget}>{(figures) => <Figures {...figures} />}</QueryBoundary>
      </Card>
      {isEditing && (
        <FormDialog
          title="Monthly budget"
          description="It binds at once, also for runs that are under way."
          submitLabel="Save"
          busy={save.isPending}
          error={save.error}
          onSubmit={(field) => save.mutate({ projectId, limitUsd: field("usd") ? Number(field("usd")) : null })}
          onClose={close}
        >
          <TextField
            label="US dollars a month"
            hint="Leave it empty for no budget."
            name="usd"
            type="number"
            min={0.01}
            step="any"
            defaultValue={budget.data?.limitUsd ?? ""}
          />
        </FormDialog>
      )}
    </Section>
  );
}
