"use client";

import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import { type FormEvent, type ReactNode, useId, useState } from "react";
import { Choice } from "@/components/common/choice";
import { RelativeTime } from "@/components/common/time";
import { DURATION, NUMBER } from "@/components/settings/formats";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Label } from "@/components/ui/label";
import { findAgent } from "@/core/agents";
import { formatClock } from "@/core/format";
import { projectPath } from "@/core/page-paths";
import { type RouterInputs, useTRPC } from "@/lib/trpc";
import { useIsHydrated } from "@/lib/use-is-hydrated";
import { useMay } from "@/lib/use-may";
import type { RunSummary } from "@/protocol/views";

/** A new limit is proposed in whole steps. */
const LIMITS = {
  maxCostUsd: { label: "Cost limit ($)", format: NUMBER, step: 1 },
  maxIterations: { label: "Iteration limit", format: NUMBER, step: 1 },
  maxRuntimeMs: { label: "Time limit", format: DURATION, step: 60_000 },
};
type Limit = keyof typeof LIMITS;

interface Resuming {
  resume: (changes?: Omit<RouterInputs["run"]["resume"], "run">) => void;
  disabled: boolean;
}

/** Why a run is not moving, with the way to move it on. */
export function RunAttention({ run }: { run: RunSummary }) {
  const resuming = useMutation(useTRPC().run.resume.mutationOptions());
  const mayAnswer = useMay("run:control", run.projectId);
  const isHydrated = useIsHydrated();
  if (!run.reason) return null;
  const answer = answerTo(run, {
    resume: (changes) => resuming.mutate({ run: run.id, ...changes }),
    disabled: resuming.isPending,
  });
  return (
    <div className="flex min-w-0 flex-wrap items-center justify-between gap-x-6 gap-y-2">
      <p className="wrap-anywhere line-clamp-6 min-w-0 flex-1 basis-72 whitespace-pre-line" title={run.reason}>
        {run.reason}
        {run.waitingUntil !== null && isHydrated && (
          <span className="block text-muted-foreground">
            Waiting until {formatClock(run.waitingUntil)}, <RelativeTime at={run.waitingUntil} />.
          </span>
        )}
      </p>
      {mayAnswer && answer && <div className="flex min-w-0 flex-wrap items-center gap-2">{answer}</div>}
    </div>
  );
}

function answerTo(run: RunSummary, resuming: Resuming): ReactNode {
  const { resume, disabled } = resuming;
  const again = (label: string) => (
    <Button size="sm" variant="outline" disabled={disabled} onClick={() => resume()}>
      {label}
    </Button>
  );
  const link = (href: string, label: string) => (
    <Button size="sm" variant="outline" asChild>
      <Link href={href}>{label}</Link>
    </Button>
  );
  const raise = (setting: Limit, used: number) => (
    <RaiseLimit key={setting} setting={setting} used={used} {...resuming} />
  );
  switch (run.reasonCode) {
    case "cost_limit":
      return raise("maxCostUsd", run.costUsd ?? 0);
    case "monthly_budget":
      return (
        <>
          {link(projectPath(run.projectId, "budget"), "See the budget")}
          {again("Go on")}
        </>
      );
    case "iteration_limit":
      return raise("maxIterations", run.countedIterations);
    case "time_limit":
      return raise("maxRuntimeMs", run.workMs);
    case "red_base":
      return (
        <>
          {again("Check again")}
          <Button size="sm" disabled={disabled} onClick={() => resume({ settings: { redBase: "repair" } })}>
            Let the agent repair them
          </Button>
        </>
      );
    case "not_signed_in":
      return (
        <>
          <NewKey names={findAgent(run.route?.agent ?? run.agent)?.credentialVariables ?? []} {...resuming} />
          {link("/agents", "Credentials")}
          {again("Try again")}
        </>
      );
    case "stories_failed":
      return run.storyCounts.failed > 0 && again("Retry failed stories");
    case "not_published":
    case "hook_failed":
    case "setup_failed":
    case "infrastructure":
      return again("Try again");
    case "quota":
    case "backoff":
      return again("Retry now");
    case "no_worker":
      return <span className="text-muted-foreground">It goes on as soon as a worker can take it.</span>;
    case "still_red":
      return <span className="text-muted-foreground">Send a follow-up that asks for the repair.</span>;
    default:
      return null;
  }
}

function RaiseLimit({ setting, used, resume, disabled }: Resuming & { setting: Limit; used: number }) {
  const id = useId();
  const { label, format, step } = LIMITS[setting];
  const [text, setText] = useState(format.write(Math.max(Math.ceil((2 * used) / step), 1) * step));
  const value = format.read(text.trim());
  const problem = typeof value !== "number" ? format.advice : value <= used ? "Use more than the run has used" : null;
  function submit(event: FormEvent) {
    event.preventDefault();
    resume({ settings: { [setting]: value } });
  }
  return (
    <form onSubmit={submit} className="flex flex-wrap items-center gap-2">
      <Label htmlFor={id} className="font-normal text-muted-foreground">
        {label}
      </Label>
      <Input
        id={id}
        className="h-7 w-20 tabular-nums"
        value={text}
        aria-invalid={problem !== null}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" size="sm" disabled={disabled || problem !== null}>
        Raise and go on
      </Button>
      {problem && <p className="basis-full text-status-danger text-xs">{problem}</p>}
    </form>
  );
}

function NewKey({ names, resume, disabled }: Resuming & { names: readonly string[] }) {
  const [name, setName] = useState(names[0] ?? null);
  const [key, setKey] = useState("");
  if (!name) return null;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    resume({ variables: [{ name, value: key.trim(), isSecret: true }] });
  };
  return (
    <form onSubmit={submit} className="flex min-w-0 flex-wrap items-center gap-2">
      <Choice
        aria-label="Kind of key"
        className="h-7 w-auto font-mono text-xs"
        options={names.map((variable) => [variable, variable])}
        value={name}
        onChange={setName}
      />
      <Input
        type="password"
        autoComplete="off"
        aria-label="New key"
        placeholder="New key"
        className="h-7 w-40"
        value={key}
        onChange={(event) => setKey(event.target.value)}
      />
      <Button type="submit" size="sm" disabled={disabled || !key.trim()}>
        Use this key
      </Button>
    </form>
  );
}
