import { FormError } from "@/components/common/field";
import { FileButton } from "@/components/common/file-button";
import { Section } from "@/components/common/section";
import { EmptyState, LoadingState } from "@/components/common/states";
import { TrackerFields } from "@/components/tracker/tracker-fields";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { Input } from "@/components/ui/input";
import { Label } from "@/components/ui/label";
import { Textarea } from "@/components/ui/textarea";
import { ToggleGroup, ToggleGroupItem } from "@/components/ui/toggle-group";
import type { usePrdChoice } from "./use-prd-choice";

const EXAMPLE = `{
  "name": "Password reset",
  "userStories": [
    {
      "id": "US-001",
      "title": "Send the reset email",
      "acceptanceCriteria": ["The link expires after an hour"]
    }
  ]
}`;

export function PrdPicker({ choice }: { choice: ReturnType<typeof usePrdChoice> }) {
  const { options, loading, error, mode, setMode, keys, tick, pasted, setPasted, tracker } = choice;
  const modes = (
    <ToggleGroup
      type="single"
      aria-label="Source of the PRD"
      value={mode}
      onValueChange={(next) => next && setMode(next)}
    >
      <ToggleGroupItem value="pick">From the project</ToggleGroupItem>
      <ToggleGroupItem value="paste">Paste</ToggleGroupItem>
      <ToggleGroupItem value="issues">Issues</ToggleGroupItem>
      <ToggleGroupItem value="beads">Beads</ToggleGroupItem>
    </ToggleGroup>
  );
  return (
    <Section title="PRD" actions={modes}>
      <FormError error={error} />
      {tracker.kind ? (
        <TrackerFields choice={tracker} />
      ) : mode === "pick" ? (
        <Card className="max-h-72 divide-y overflow-y-auto">
          {loading ? (
            <LoadingState />
          ) : (
            options.map(({ key, name, path, detail }) => (
              <Label key={key} className="relative cursor-pointer gap-3 px-4 py-2.5 font-normal hover:bg-sidebar">
                <Checkbox checked={keys.includes(key)} onCheckedChange={(on) => tick({ key, path }, on === true)} />
                <span className="min-w-0 flex-1">
                  <span className="block truncate font-medium">{name}</span>
                  <span className="block truncate font-mono text-muted-foreground text-xs">{path}</span>
                </span>
                <span className="text-muted-foreground text-xs">{detail}</span>
              </Label>
            ))
          )}
          {!loading && options.length === 0 && (
            <EmptyState title="No PRD was found" description="Commit a prd.json to the default branch, or paste one." />
          )}
        </Card>
      ) : (
        <>
          <Textarea
            aria-label="PRD text"
            rows={11}
            spellCheck={false}
            className="font-mono text-xs"
            placeholder={EXAMPLE}
            value={pasted.text}
            onChange={({ target }) => setPasted({ ...pasted, text: target.value })}
          />
          <div className="flex items-center gap-2">
            <Label className="min-w-0 flex-1 whitespace-nowrap font-normal text-muted-foreground">
              Save as
              <Input
                required
                spellCheck={false}
                autoCapitalize="off"
                className="max-w-56 text-foreground"
                value={pasted.path}
                onChange={({ target }) => setPasted({ ...pasted, path: target.value })}
              />
            </Label>
            <FileButton
              accept=".json,.jsonc,.jsonl,.md"
              maxMegabytes={10}
              onRead={({ name, text }) => setPasted({ path: name, text })}
            />
          </div>
        </>
      )}
    </Section>
  );
}
