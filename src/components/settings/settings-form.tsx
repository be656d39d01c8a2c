import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { SearchBox } from "@/components/common/search-input";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { isPersonalSetting } from "@/core/config/personal";
import { pluralise } from "@/core/format";
import { resolveSettings, type SettingName, type SettingsLayer } from "@/core/settings";
import { submitWith } from "@/lib/form";
import { type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { FIELDS } from "./fields";
import { GROUPS } from "./groups";
import { SettingRow, type SettingsDraft } from "./setting-row";

interface Whose {
  projectId?: string;
  isPersonal?: boolean;
}

interface FormProps extends Whose {
  stored: RouterOutputs["settings"]["layers"];
  onDiscard: () => void;
}

const REACH = {
  server: "These hold for every project, unless a person, the project or a run says otherwise.",
  person: "These hold for the runs that you start, unless the project or the run says otherwise.",
  project: "These hold for this project’s runs, unless a run says otherwise.",
};

function isFound(search: string, group: string, name: SettingName): boolean {
  const text = `${group} ${name} ${FIELDS[name].label} ${FIELDS[name].help}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function Form({ projectId, isPersonal, stored, onDiscard }: FormProps) {
  const trpc = useTRPC();
  const api = useTRPCClient().settings;
  const queryClient = useQueryClient();
  // Only what was touched is sent, so that two people who change different settings do not undo each other.
  const [changes, setChanges] = useState<SettingsLayer>({});
  const [search, setSearch] = useState("");
  const changed = Object.keys(changes) as SettingName[];
  const save = useMutation({
    async mutationFn(set: SettingsLayer) {
      const patch = { set, unset: changed.filter((name) => set[name] === undefined) };
      if (projectId) await api.changeProject.mutate({ projectId, ...patch });
      else await (isPersonal ? api.changeOwn : api.changeServer).mutate(patch);
      await queryClient.invalidateQueries(trpc.settings.pathFilter());
      setChanges((current) => (current === set ? {} : current));
      toast.success("Saved. Runs that start from now on use it.");
    },
  });

  const own = projectId ? "project" : isPersonal ? "person" : "server";
  const layer = { ...stored[own], ...changes };
  const mayChange = useMay(projectId ? "project:configure" : "server:configure", projectId) || own === "person";
  const isOffered = (name: SettingName) => !isPersonal || isPersonalSetting(name);
  const groups = Object.entries(GROUPS)
    .map(([title, names]) => [title, names.filter((name) => isOffered(name) && isFound(search, title, name))] as const)
    .filter(([, names]) => names.length > 0);
  const draft: SettingsDraft = {
    layer,
    ...resolveSettings({ server: stored.server, [own]: layer }),
    mayChange: () => mayChange,
    change: (name, value) => setChanges({ ...changes, [name]: value }),
  };
  return (
    <form className="flex flex-col gap-8" onSubmit={submitWith(() => changed.length > 0 && save.mutate(changes))}>
      <div className="-mb-3 flex flex-wrap items-center gap-x-6 gap-y-2">
        <p className="grow basis-80 text-muted-foreground">{REACH[own]}</p>
        <SearchBox
          label="Find a setting"
          placeholder="Find a setting"
          className="w-full sm:w-56"
          value={search}
          onChange={setSearch}
        />
      </div>
      {groups.length === 0 && <EmptyState icon={SearchX} title="No setting matches" />}
      {groups.map(([title, names]) => (
        <Section key={title} title={title}>
          <Card className="divide-y">
            {names.map((name) => (
              <SettingRow key={name} name={name} draft={draft} />
            ))}
          </Card>
        </Section>
      ))}
      {changed.length > 0 && (
        <div className="sticky bottom-4 z-10 mx-auto flex w-full max-w-md animate-appear items-center gap-2 rounded-xl border bg-popover py-2 pr-2 pl-4 shadow-lg">
          <span className="flex-1">{pluralise(changed.length, "unsaved change")}</span>
          <Button variant="ghost" onClick={onDiscard}>
            Discard
          </Button>
          <Button type="submit" disabled={save.isPending}>
            Save
          </Button>
        </div>
      )}
    </form>
  );
}

/** A project's layer of the settings or, without a project, the reader's own or the server's. */
export function SettingsForm({ projectId, isPersonal }: Whose) {
  const layers = useQuery(useTRPC().settings.layers.queryOptions({ projectId }));
  const [discards, setDiscards] = useState(0);
  return (
    <QueryBoundary query={layers}>
      {(stored) => (
        <Form
          key={discards}
          projectId={projectId}
          isPersonal={isPersonal}
          stored={stored}
          onDiscard={() => setDiscards(discards + 1)}
        />
      )}
    </QueryBoundary>
  );
}
