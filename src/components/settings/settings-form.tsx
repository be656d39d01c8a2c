import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { pluralise } from "@/core/format";
import { resolveSettings, type SettingName, type SettingsLayer } from "@/core/settings";
import { submitWith } from "@/lib/form";
import { type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { GROUPS } from "./fields";
import { SettingRow, type SettingsDraft } from "./setting-row";

interface FormProps {
  projectId?: string;
  stored: RouterOutputs["settings"]["layers"];
  onDiscard: () => void;
}

function Form({ projectId, stored, onDiscard }: FormProps) {
  const trpc = useTRPC();
  const api = useTRPCClient().settings;
  const queryClient = useQueryClient();
  // Only what was touched is sent, so that two people who change different settings do not undo each other.
  const [changes, setChanges] = useState<SettingsLayer>({});
  const changed = Object.keys(changes) as SettingName[];
  const save = useMutation({
    async mutationFn(set: SettingsLayer) {
      const patch = { set, unset: changed.filter((name) => set[name] === undefined) };
      await (projectId ? api.changeProject.mutate({ projectId, ...patch }) : api.changeServer.mutate(patch));
      await queryClient.invalidateQueries(trpc.settings.pathFilter());
      setChanges((current) => (current === set ? {} : current));
      toast.success("Saved. Runs that start from now on use it.");
    },
  });

  const own = projectId ? "project" : "server";
  const layer = { ...stored[own], ...changes };
  const mayChange = useMay(projectId ? "project:configure" : "server:configure", projectId);
  const draft: SettingsDraft = {
    layer,
    ...resolveSettings({ ...stored, [own]: layer }),
    mayChange: () => mayChange,
    change: (name, value) => setChanges({ ...changes, [name]: value }),
  };
  return (
    <form className="flex flex-col gap-8" onSubmit={submitWith(() => changed.length > 0 && save.mutate(changes))}>
      {Object.entries(GROUPS).map(([title, names]) => (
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

/** A project's layer of the settings or, without a project, the server's. */
export function SettingsForm({ projectId }: { projectId?: string }) {
  const layers = useQuery(useTRPC().settings.layers.queryOptions({ projectId }));
  const [discards, setDiscards] = useState(0);
  return (
    <QueryBoundary query={layers}>
      {(stored) => (
        <Form key={discards} projectId={projectId} stored={stored} onDiscard={() => setDiscards(discards + 1)} />
      )}
    </QueryBoundary>
  );
}
