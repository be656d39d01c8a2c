import { useMutation, useQuery } from "@tanstack/react-query";
import { toast } from "sonner";
import { FormError, TextField } from "@/components/common/field";
import { Section } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { submitWith } from "@/lib/form";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

const PERIODS = [
  ["completedDays", "Days to keep, for completed runs"],
  ["unfinishedDays", "Days to keep, for failed and stopped runs"],
] as const;

function RetentionForm({ stored }: { stored: RouterOutputs["retention"]["get"] }) {
  const save = useMutation(
    useTRPC().retention.set.mutationOptions({ meta: { inlineError: true }, onSuccess: () => toast.success("Saved.") }),
  );
  return (
    <form
      className="grid gap-4 p-4"
      onSubmit={submitWith((field) =>
        save.mutate(Object.fromEntries(PERIODS.map(([name]) => [name, field(name) ? Number(field(name)) : null]))),
      )}
    >
      <div className="grid gap-4 md:grid-cols-2">
        {PERIODS.map(([name, label]) => (
          <TextField
            key={`${name} ${stored[name]}`}
            label={label}
            name={name}
            type="number"
            min={1}
            max={36_500}
            placeholder="For ever"
            defaultValue={stored[name] ?? ""}
          />
        ))}
      </div>
      <FormError error={save.error} />
      <div className="flex items-center gap-3">
        <Button type="submit" variant="outline" disabled={save.isPending}>
          Save
        </Button>
        <p className="text-muted-foreground text-xs">Output that is older is deleted at once, and for good.</p>
      </div>
    </form>
  );
}

function LastBackup() {
  const query = useQuery(useTRPC().audit.list.queryOptions({ action: "server.backup_taken", limit: 1 }));
  return (
    <QueryBoundary query={query}>
      {({ entries: [last] }) => (
        <p>
          {last ? (
            <>
              The last one was started by {last.actorName}, <RelativeTime at={Date.parse(last.at)} />.
            </>
          ) : (
            "No backup has been taken yet."
          )}
        </p>
      )}
    </QueryBoundary>
  );
}

export function DataSettings() {
  const retention = useQuery(useTRPC().retention.get.queryOptions());
  return (
    <>
      <Section
        title="Retention"
        description="Logs and the files that checks kept can be deleted some days after their run has ended. Outcomes, costs, commits and the audit history always stay."
      >
        <Card>
          <QueryBoundary query={retention}>{(stored) => <RetentionForm stored={stored} />}</QueryBoundary>
        </Card>
      </Section>
      <Section
        title="Backups"
        description="One file with the database, the hubs and the secrets key. Runs go on meanwhile."
      >
        <Card className="grid grid-cols-1 gap-2 p-4">
          <LastBackup />
          <p className="text-muted-foreground">
            Take one with <code className="font-mono text-foreground text-xs">ralph-fleet backup</code>, on the server
            or signed in as an admin.
          </p>
        </Card>
      </Section>
    </>
  );
}
