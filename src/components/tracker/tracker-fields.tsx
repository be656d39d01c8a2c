import { FormError, TextField } from "@/components/common/field";
import { EmptyState, LoadingState } from "@/components/common/states";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { Label } from "@/components/ui/label";
import type { useTrackerChoice } from "./use-tracker-choice";

export function TrackerFields({ choice }: { choice: ReturnType<typeof useTrackerChoice> }) {
  const { kind, found, error, epics, setEpics, texts, setTexts } = choice;
  if (error) return <FormError error={error} />;
  if (!found?.isAvailable) {
    const title = kind === "beads" ? "No beads can be read" : "No issues can be read";
    return <Card>{found ? <EmptyState title={title} description={found.detail} /> : <LoadingState />}</Card>;
  }
  const textField = (name: keyof typeof texts, label: string, placeholder: string) => (
    <TextField
      label={label}
      autoCapitalize="off"
      spellCheck={false}
      placeholder={placeholder}
      value={texts[name]}
      onChange={({ target }) => setTexts({ ...texts, [name]: target.value })}
    />
  );
  return (
    <Card className="divide-y overflow-hidden">
      <p className="wrap-anywhere px-4 py-2.5 text-muted-foreground">
        {found.detail}.{" "}
        {kind === "beads" ? "With no epic ticked, all open work is taken." : "Give a label, a milestone or both."}
      </p>
      {Boolean(found.epics?.length) && (
        <div className="max-h-72 divide-y overflow-y-auto">
          {found.epics?.map(({ id, title, open }) => (
            <Label key={id} className="relative cursor-pointer gap-3 px-4 py-2.5 font-normal hover:bg-sidebar">
              <Checkbox
                checked={epics.includes(id)}
                onCheckedChange={(on) => setEpics(on === true ? [...epics, id] : epics.filter((other) => other !== id))}
              />
              <span className="min-w-0 flex-1">
                <span className="block truncate font-medium">{title}</span>
                <span className="block truncate font-mono text-muted-foreground text-xs">{id}</span>
              </span>
              <span className="text-muted-foreground text-xs">{open} open</span>
            </Label>
          ))}
        </div>
      )}
      <div className="grid gap-4 p-4 sm:grid-cols-2">
        {textField("labels", "With one of these labels", "ready, api")}
        {kind === "issues" && textField("milestone", "In this milestone", "Any")}
      </div>
    </Card>
  );
}
