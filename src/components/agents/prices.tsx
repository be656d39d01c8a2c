import { useMutation, useQuery } from "@tanstack/react-query";
import { Coins, Plus, RotateCcw } from "lucide-react";
import { useState } from "react";
import { Fact } from "@/components/common/fact";
import { TextField } from "@/components/common/field";
import { FormDialog } from "@/components/common/form-dialog";
import { EditButton } from "@/components/common/row-actions";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { TOKEN_KINDS } from "./token-kinds";

type Priced = RouterOutputs["money"]["prices"][number];

const formatPrice = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits: 6 })
  .format;

function PriceDialog({ existing, onClose }: { existing?: Priced; onClose: () => void }) {
  const save = useMutation(
    useTRPC().money.setPrice.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  function submit(field: (name: string) => string) {
    const usd = (name: string) => Number(field(name));
    const prices = {
      fresh: usd("fresh"),
      cacheRead: usd("cacheRead"),
      cacheWrite: usd("cacheWrite"),
      output: usd("output"),
    };
    save.mutate({ model: existing?.model ?? field("model"), prices });
  }
  return (
    <FormDialog
      title={existing ? `Price of ${existing.model}` : "Set a price"}
      description="In US dollars for a million tokens. Iterations that have ended keep their cost."
      submitLabel="Save"
      busy={save.isPending}
      error={save.error}
      onSubmit={submit}
      onClose={onClose}
    >
      {!existing && <TextField label="Model" name="model" required autoCapitalize="off" spellCheck={false} />}
      <div className="grid grid-cols-2 gap-4">
        {TOKEN_KINDS.map(([kind, label]) => (
          <TextField
            key={kind}
            label={label}
            name={kind}
            type="number"
            min={0}
            step="any"
            required
            defaultValue={existing?.prices?.[kind]}
          />
        ))}
      </div>
    </FormDialog>
  );
}

export function Prices() {
  const trpc = useTRPC();
  const list = useQuery(trpc.money.prices.queryOptions());
  const reset = useMutation(trpc.money.setPrice.mutationOptions());
  const isAdmin = useMay("server:configure");
  const [editing, setEditing] = useState<{ existing?: Priced } | null>(null);
  function row(priced: Priced) {
    const { model, prices, isOverride } = priced;
    return (
      <li key={model} aria-label={model} className="grid grid-cols-1 gap-1 py-2.5 pr-2 pl-4">
        <div className="flex min-h-7 items-center gap-2">
          <code className="truncate font-medium text-xs">{model}</code>
          <Badge variant={prices ? "outline" : "attention"} className="mr-auto">
            {isOverride ? "Set here" : prices ? "Library" : "No price"}
          </Badge>
          {isAdmin && isOverride && (
            <Button
              variant="ghost"
              size="icon-sm"
              aria-label={`Reset ${model}`}
              title="Use the library’s price"
              onClick={() => reset.mutate({ model, prices: null })}
            >
              <RotateCcw />
            </Button>
          )}
          {isAdmin && <EditButton what={model} onClick={() => setEditing({ existing: priced })} />}
        </div>
        {prices ? (
          <dl className="grid max-w-lg grid-cols-4 gap-2">
            {TOKEN_KINDS.map(([kind, label]) => (
              <Fact key={kind} label={label}>
                {formatPrice(prices[kind])}
              </Fact>
            ))}
          </dl>
        ) : (
          <p className="text-muted-foreground">
            Unless its agent states dollars, its cost is unknown and no budget binds it.
          </p>
        )}
      </li>
    );
  }
  return (
    <Section
      title="Prices"
      description="Dollars for a million tokens. They give the estimate where an agent states no cost of its own."
      actions={
        isAdmin && (
          <Button variant="outline" onClick={() => setEditing({})}>
            <Plus />
            Set a price
          </Button>
        )
      }
    >
      <Card>
        <QueryBoundary query={list}>
          {(models) =>
            models.length === 0 ? (
              <EmptyState
                icon={Coins}
                title="No model in use yet"
                description="A model shows here once a profile names it or a run has used it."
              />
            ) : (
              <ul className="divide-y">{models.map(row)}</ul>
            )
          }
        </QueryBoundary>
      </Card>
      {editing && <PriceDialog existing={editing.existing} onClose={() => setEditing(null)} />}
    </Section>
  );
}
