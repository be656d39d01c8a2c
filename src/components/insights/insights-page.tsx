"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn, X } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import { IfMay } from "@/components/common/if-may";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ToggleGroup, ToggleGroupItem } from "@/components/ui/toggle-group";
import { useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import { Breakdown } from "./breakdown";
import { formatMeasure, MEASURES, type Summary } from "./measures";
import { UsageTable } from "./usage-table";

// On demand, so that not even a prefetch of this page brings the chart library.
const TrendChart = dynamic(() => import("./trend-chart"), { ssr: false });

const PERIODS = [7, 30, 90, 365];
const GROUPINGS = { project: "Project", person: "Person", agent: "Agent", model: "Model" };

function Trends({ summary: { total, days } }: { summary: Summary }) {
  return (
    <div className="grid grid-cols-1 gap-3 md:grid-cols-2">
      {MEASURES.map((measure) => (
        <Card key={measure.key} role="figure" aria-label={measure.label} className="px-4 pt-3 pb-2">
          <h2 className="text-muted-foreground text-xs">{measure.label}</h2>
          <p className="flex flex-wrap items-baseline gap-x-2 pt-1 pb-2">
            <span className="font-semibold text-xl tabular-nums tracking-tight">{formatMeasure(measure, total)}</span>
            <span className="text-muted-foreground text-xs">{measure.note(total)}</span>
          </p>
          <div className="h-36">
            <TrendChart measure={measure} days={days} />
          </div>
        </Card>
      ))}
    </div>
  );
}

export function InsightsPage() {
  const [params, update] = useUrlState();
  const days = PERIODS.find((period) => String(period) === params.get("days")) ?? 30;
  const by = (["person", "agent", "model"] as const).find((grouping) => grouping === params.get("by")) ?? "project";
  const focus = params.get("focus");
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const summary = useQuery(
    useTRPC().insights.summary.queryOptions({ days, by, focus, timeZone }, { placeholderData: keepPreviousData }),
  );

  const periods = (
    <ToggleGroup
      type="single"
      aria-label="Period"
      value={String(days)}
      onValueChange={(next) => next && update({ days: next })}
    >
      {PERIODS.map((period) => (
        <ToggleGroupItem key={period} value={String(period)}>
          {period}d
        </ToggleGroupItem>
      ))}
    </ToggleGroup>
  );
  const groupings = (
    <ToggleGroup
      type="single"
      aria-label="Group by"
      value={by}
      onValueChange={(next) => next && update({ by: next, focus: null })}
    >
      {Object.entries(GROUPINGS).map(([name, label]) => (
        <ToggleGroupItem key={name} value={name}>
          {label}
        </ToggleGroupItem>
      ))}
    </ToggleGroup>
  );
  return (
    <>
      <PageHeader title="Insights" actions={periods}>
        {focus && (
          <Button
            variant="secondary"
            size="sm"
            className="max-w-48"
            title="Show all"
            onClick={() => update({ focus: null })}
          >
            <span className="truncate">
              {summary.data?.groups.find(({ key }) => key === focus)?.label ?? "Filtered"}
            </span>
            <X />
          </Button>
        )}
      </PageHeader>
      <PageBody className="gap-6">
        <QueryBoundary query={summary}>
          {(data) =>
            data.groups.length === 0 ? (
              <Card>
                <EmptyState
                  icon={ChartColumn}
                  title={`No work in the last ${days} days`}
                  description="Choose a longer period, or start a run."
                  action={
                    <IfMay permission="run:start">
                      <Button asChild>
                        <Link href="/new">Start a run</Link>
                      </Button>
                    </IfMay>
                  }
                />
              </Card>
            ) : (
              <>
                <Trends summary={data} />
                <Section title={`By ${by}`} description="Choose a row to chart it alone." actions={groupings}>
                  <Breakdown
                    heading={GROUPINGS[by]}
                    groups={data.groups}
                    focus={focus}
                    onFocus={(key) => update({ focus: key })}
                  />
                </Section>
                <Section
                  title="Tokens and dollars"
                  description="A ~ marks a cost that is partly estimated, a + one that is partly unknown."
                >
                  <UsageTable groups={data.groups} />
                </Section>
              </>
            )
          }
        </QueryBoundary>
      </PageBody>
    </>
  );
}
