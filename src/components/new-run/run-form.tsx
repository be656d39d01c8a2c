import { useQuery } from "@tanstack/react-query";
import { ChevronRight, Play } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useCommands } from "@/components/commands/use-commands";
import { useInstalledAgents } from "@/components/common/agent-picker";
import { TextField } from "@/components/common/field";
import { Section } from "@/components/common/section";
import { GROUPS } from "@/components/settings/groups";
import { SettingRow, type SettingsDraft } from "@/components/settings/setting-row";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { isMemberSetting } from "@/core/member-settings";
import { resolveSettings, type SettingName, type SettingsLayer } from "@/core/settings";
import { splitList, submitWith } from "@/lib/form";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { AgentSignIn } from "./agent-sign-in";
import { PlanPreview } from "./plan-preview";
import { PrdPicker } from "./prd-picker";
import { usePrdChoice } from "./use-prd-choice";
import { useRunRequest } from "./use-run-request";
import { useWorkflowChoice } from "./use-workflow-choice";
import { WorkflowPicker } from "./workflow-picker";

function Fold({ title, summary, children }: { title: string; summary: string; children: ReactNode }) {
  return (
    // A closed fold would hide why the form cannot be sent.
    <details className="group" onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute("open", "")}>
      <summary className="flex list-none items-center gap-2 px-4 py-2.5 -outline-offset-2 hover:bg-sidebar">
        <ChevronRight className="size-3.5 shrink-0 text-muted-foreground transition-transform group-open:rotate-90" />
        <span className="w-18 shrink-0 font-medium">{title}</span>
        <span className="truncate text-muted-foreground">{summary}</span>
      </summary>
      <div className="divide-y border-t">{children}</div>
    </details>
  );
}

/** What the plan works out from the repository where no layer says. */
const PROPOSED: SettingName[] = ["checks", "setup", "parallel", "progressPath"];

const FOLDS = [
  ["Checks", "Commands, set-up, a red base"],
  ["Limits", "Cost, time, iterations"],
  ["Profiles", "A fallback, a ladder, steps"],
  ["Review", "A second agent’s verdict"],
  ["Running", "Stories at a time, failures, sandbox"],
] as const;

export function RunForm({ projectId, projectPicker }: { projectId: string; projectPicker: ReactNode }) {
  const form = useRef<HTMLFormElement>(null);
  const choice = usePrdChoice(projectId);
  const chosen = useWorkflowChoice(projectId);
  const { takesPrd } = chosen;
  const inherited = useQuery(useTRPC().settings.layers.queryOptions({ projectId })).data;
  const hasProfiles = useQuery(useTRPC().profile.list.queryOptions()).data?.some(({ isUsable }) => isUsable);
  const installed = useInstalledAgents();
  const [layer, setLayer] = useState<SettingsLayer>({});
  const [texts, setTexts] = useState({ name: "", branch: "", stories: "", labels: "" });

  const select = { stories: splitList(texts.stories, ","), labels: splitList(texts.labels, ",") };
  const { plan, error, isBranchTaken, isUpdating, canStart, start } = useRunRequest({
    projectId,
    prds: takesPrd ? choice.prds : [],
    workflow: chosen.input,
    name: texts.name.trim() || undefined,
    branch: texts.branch.trim() || undefined,
    select: takesPrd && select.stories.length + select.labels.length > 0 ? select : undefined,
    settings: layer,
  });

  const { settings, sources } = resolveSettings({ ...inherited, run: layer });
  for (const name of PROPOSED) {
    if (sources[name] !== "default" || plan?.settingSources[name] !== "repository") continue;
    Object.assign(settings, { [name]: plan.settings[name] });
    sources[name] = "repository";
  }
  const isMaintainer = useMay("project:configure", projectId);
  const draft: SettingsDraft = {
    layer,
    settings,
    sources,
    mayChange: (name) => isMaintainer || isMemberSetting(name),
    change: (name, value) => setLayer({ ...layer, [name]: value }),
  };
  const agent = settings.agent ?? installed?.find(({ name }) => name !== "command")?.name;
  const rows = (names: SettingName[]) => names.map((name) => <SettingRow key={name} name={name} draft={draft} />);
  const textField = (name: keyof typeof texts, label: string, placeholder?: string) => (
    <TextField
      label={label}
      name={name}
      autoCapitalize="off"
      spellCheck={false}
      placeholder={placeholder}
      value={texts[name]}
      onChange={({ target }) => setTexts({ ...texts, [name]: target.value })}
    />
  );

  const openAgentPicker = () =>
    form.current?.querySelector<HTMLElement>("[data-setting=agent] [role=combobox]")?.click();
  function editBranch() {
    const field = form.current?.querySelector<HTMLElement>("[name=branch]");
    field?.closest("details")?.setAttribute("open", "");
    field?.focus();
  }
  useCommands([
    {
      id: "new-run:start",
      label: "Start the run",
      group: "New run",
      keys: "s",
      run: () => form.current?.requestSubmit(),
    },
    { id: "new-run:agent", label: "Choose the agent", group: "New run", keys: "a", run: openAgentPicker },
  ]);

  return (
    <form
      ref={form}
      onSubmit={submitWith(() => canStart && start())}
      className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_24rem] lg:gap-8"
    >
      <div className="flex flex-col gap-6">
        <Section title="Project">{projectPicker}</Section>
        <WorkflowPicker choice={chosen} />
        {takesPrd && <PrdPicker choice={choice} />}
        <Section title="Agent">
          <Card className="divide-y">
            {rows(
              settings.profile
                ? ["profile", "model"]
                : [
                    ...(hasProfiles ? (["profile"] as const) : []),
                    "agent",
                    agent === "command" || !agent ? "agentCommand" : "model",
                  ],
            )}
            {(agent || settings.profile) && <AgentSignIn projectId={projectId} layer={layer} />}
          </Card>
        </Section>
        <Section title="For this run only">
          <Card className="divide-y overflow-hidden">
            <Fold title="Scope" summary={takesPrd ? "Stories, labels, name, branch" : "Name, branch"}>
              <div className="grid gap-4 p-4 sm:grid-cols-2">
                {takesPrd && textField("stories", "Only these stories", "US-001, US-004..US-007")}
                {takesPrd && textField("labels", "Or these labels", "api, billing")}
                {textField("name", "Run name", plan?.name)}
                {textField("branch", "Branch", plan?.branch)}
              </div>
            </Fold>
            {chosen.workflow?.mainBranch && (
              <Fold title="Publish" summary="Main branch, push, tags">
                {rows(GROUPS["Prompt modes"])}
              </Fold>
            )}
            {FOLDS.filter(([title]) => takesPrd || title !== "Review").map(([title, summary]) => (
              <Fold key={title} title={title} summary={summary}>
                {rows(GROUPS[title])}
              </Fold>
            ))}
          </Card>
        </Section>
      </div>
      <div className="lg:sticky lg:top-18">
        <PlanPreview takesPrd={takesPrd} plan={plan} error={error} isUpdating={isUpdating}>
          {isBranchTaken && (
            <Button variant="outline" size="lg" className="mb-2 w-full" onClick={editBranch}>
              Choose another branch
            </Button>
          )}
          {/* Not a submit button, so that Enter in a field does not spend money. */}
          <Button size="lg" className="w-full" disabled={!canStart} onClick={() => form.current?.requestSubmit()}>
            <Play />
            Start run
          </Button>
        </PlanPreview>
      </div>
    </form>
  );
}
