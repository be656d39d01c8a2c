import { Check } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { agentLabel, useInstalledAgents } from "@/components/common/agent-picker";
import { CopyCommand } from "@/components/common/copy";
import { AddProjectForm } from "@/components/project/add-project";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { newRunPath } from "@/core/page-paths";
import { cn } from "@/lib/utils";
import { SampleButton } from "./sample-button";

function Step({
  number,
  title,
  done,
  children,
}: {
  number: number;
  title: string;
  done?: boolean;
  children: ReactNode;
}) {
  return (
    <li className="flex gap-3 p-4 md:p-5">
      <span
        className={cn(
          "grid size-5 shrink-0 place-items-center rounded-full font-medium text-xs",
          done ? "bg-status-success text-background" : "border text-muted-foreground",
        )}
      >
        {done ? <Check role="img" aria-label="Done" className="size-3" strokeWidth={3} /> : number}
      </span>
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-2">
        <h3 className="font-medium">{title}</h3>
        {children}
      </div>
    </li>
  );
}

interface Progress {
  project: { id: string; name: string } | null;
}

export function FirstSteps({ project }: Progress) {
  const agents = new Set(
    useInstalledAgents()
      ?.filter(({ name }) => name !== "command")
      .map(({ name }) => agentLabel(name)),
  );
  return (
    <Card>
      <ol className="divide-y">
        <Step number={1} title="Add a project" done={Boolean(project)}>
          {project ? (
            <p className="wrap-anywhere text-muted-foreground">{project.name} is ready.</p>
          ) : (
            <AddProjectForm />
          )}
        </Step>
        <Step number={2} title="Install an agent" done={agents.size > 0}>
          {agents.size > 0 ? (
            <p className="text-muted-foreground">
              Found {[...agents].join(", ")}. The next step asks for a key if it needs one.
            </p>
          ) : (
            <>
              <p className="text-muted-foreground">
                No worker has one yet. Install it on the worker’s machine and{" "}
                <Link href="/fleet" className="text-foreground underline underline-offset-4">
                  look again
                </Link>
                , or use any shell command as the agent.
              </p>
              <CopyCommand command="npm install -g @anthropic-ai/claude-code" />
            </>
          )}
        </Step>
        <Step number={3} title="Pick a PRD and start">
          <p className="text-muted-foreground">You see the order, the checks and the limits before anything runs.</p>
          {project && (
            <Button className="w-fit" asChild>
              <Link href={newRunPath({ project: project.id })}>Set up the run</Link>
            </Button>
          )}
        </Step>
      </ol>
    </Card>
  );
}

export function FirstUse({ project }: Progress) {
  return (
    <div className="mx-auto flex w-full max-w-2xl flex-col gap-5 md:pt-8">
      <div>
        <h2 className="font-semibold text-xl tracking-tight">Start your first run</h2>
        <p className="pt-1 text-muted-foreground">
          Hand over a repository and a PRD. Get back a branch on which every story passed your checks.
        </p>
      </div>
      <Card className="flex flex-wrap items-center gap-4 bg-sidebar p-4 md:p-5">
        <div className="flex-1 basis-64">
          <h3 className="font-medium">See a whole run first</h3>
          <p className="text-muted-foreground">
            A scripted agent builds five stories, fails a check and repairs it. It takes under a minute and needs no API
            key.
          </p>
        </div>
        <SampleButton />
      </Card>
      <FirstSteps project={project} />
      <p className="text-center text-muted-foreground">
        In a terminal, <code className="text-foreground text-xs">ralph-fleet run</code> inside a repository starts one
        too.
      </p>
    </div>
  );
}
