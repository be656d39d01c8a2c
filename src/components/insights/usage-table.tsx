import { TOKEN_KINDS } from "@/components/agents/token-kinds";
import { Cost } from "@/components/common/cost";
import { Fact } from "@/components/common/fact";
import { formatTokens } from "@/components/story/describe-tokens";
import { Card } from "@/components/ui/card";
import { formatCost, pluralise } from "@/core/format";
import type { Summary } from "./measures";

/** Tokens of each kind and dollars, for each group. */
export function UsageTable({ groups }: { groups: Summary["groups"] }) {
  const byCost = groups.toSorted((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0));
  return (
    <Card>
      <ul className="divide-y">
        {byCost.map((group) => (
          <li
            key={group.key}
            aria-label={group.label}
            className="grid grid-cols-1 items-center gap-x-4 gap-y-2 px-4 py-2.5 md:grid-cols-[26%_1fr]"
          >
            <span className="truncate font-medium">{group.label}</span>
            <dl className="grid grid-cols-3 gap-2 md:grid-cols-6">
              {TOKEN_KINDS.map(([kind, label]) => (
                <Fact key={kind} label={label}>
                  {group.tokens ? formatTokens(group.tokens[kind]) : "–"}
                </Fact>
              ))}
              <Fact label="Billed">
                <Cost usd={group.costUsd} spend={group} />
              </Fact>
              <Fact label="On subscriptions">
                {group.subscriptionUsd !== null
                  ? formatCost(group.subscriptionUsd)
                  : group.subscriptionIterations > 0
                    ? pluralise(group.subscriptionIterations, "iteration")
                    : "–"}
              </Fact>
            </dl>
          </li>
        ))}
      </ul>
    </Card>
  );
}
