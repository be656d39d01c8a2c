"use client";

import { Moon, Plus } from "lucide-react";
import Link from "next/link";
import { IfMay } from "@/components/common/if-may";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Button, type ButtonProps } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { AttentionCard } from "./attention-card";
import { Figures } from "./figures";
import { FirstSteps, FirstUse } from "./first-use";
import { LiveRun } from "./live-run";
import { Recent } from "./recent";
import { isLive, type Overview, useOverview } from "./use-overview";

function NewRunButton(props: ButtonProps) {
  return (
    <IfMay permission="run:start">
      <Button {...props} asChild>
        <Link href="/new">
          <Plus />
          New run
        </Link>
      </Button>
    </IfMay>
  );
}

function ControlRoom({ overview }: { overview: Overview }) {
  const waiting = overview.runs.filter(({ needsPerson }) => needsPerson);
  const live = overview.runs.filter(({ run }) => isLive(run));
  return (
    <>
      <Figures overview={overview} />
      {waiting.length > 0 && (
        <Section title="Needs you" count={waiting.length}>
          {waiting.map((entry) => (
            <AttentionCard key={entry.run.id} entry={entry} />
          ))}
        </Section>
      )}
      {(live.length > 0 || !overview.firstUse) && (
        <Section title="Live runs" count={live.length}>
          <Card className="divide-y">
            {live.map((entry) => (
              <LiveRun key={entry.run.id} entry={entry} />
            ))}
            {live.length === 0 && (
              <EmptyState
                icon={Moon}
                title="Nothing is running"
                description="Pick a project and a PRD to put the agents to work."
                action={<NewRunButton variant="outline" />}
              />
            )}
          </Card>
        </Section>
      )}
      {overview.firstUse && (
        <Section title="Now a project of your own">
          <FirstSteps project={overview.firstUse.project} />
        </Section>
      )}
      <Recent />
    </>
  );
}

export function HomePage() {
  const overview = useOverview();
  return (
    <>
      <PageHeader
        title="Home"
        actions={overview.data?.firstUse === null && <NewRunButton className="max-md:hidden" />}
      />
      <PageBody>
        <QueryBoundary query={overview}>
          {(data) =>
            data.firstUse?.triedSample === false ? (
              <FirstUse project={data.firstUse.project} />
            ) : (
              <ControlRoom overview={data} />
            )
          }
        </QueryBoundary>
      </PageBody>
    </>
  );
}
