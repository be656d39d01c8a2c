import { Plus } from "lucide-react";
import { useState } from "react";
import { DeleteButton, EditButton } from "@/components/common/row-actions";
import { Notice } from "@/components/common/section";
import { Button } from "@/components/ui/button";
import { checkName } from "@/core/check-name";
import type { Check } from "@/core/checks";
import { formatDuration } from "@/core/format";
import { CheckDialog } from "./check-dialog";

function describeOptions({ advisory, folder, timeoutMs, paths, keep }: Check): string {
  return [
    advisory && "advisory",
    folder && `in ${folder}`,
    timeoutMs && `${formatDuration(timeoutMs)} at most`,
    paths?.length && `for ${paths.join(", ")}`,
    keep?.length && `keeps ${keep.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function ChecksEditor({ checks, onChange }: { checks: Check[] | null; onChange: (checks: Check[]) => void }) {
  const [editing, setEditing] = useState<number | null>(null);
  const list = checks ?? [];
  return (
    <div className="grid grid-cols-1 gap-2">
      {checks === null && <Notice>Proposed from the repository, and shown before each run starts.</Notice>}
      {checks?.length === 0 && <Notice warning>With no checks, every story is labelled unverified.</Notice>}
      <ul className="divide-y rounded-md border empty:hidden">
        {list.map((check, index) => (
          <li key={checkName(check)} className="flex items-center gap-1 py-1.5 pr-1.5 pl-3">
            <div className="min-w-0 flex-1">
              <p className="truncate">
                {check.name && <span className="mr-2 font-medium">{check.name}</span>}
                <code className="text-xs">{check.command}</code>
              </p>
              <p className="wrap-anywhere text-muted-foreground text-xs">{describeOptions(check)}</p>
            </div>
            <EditButton what={checkName(check)} onClick={() => setEditing(index)} />
            <DeleteButton what={checkName(check)} onClick={() => onChange(list.toSpliced(index, 1))} />
          </li>
        ))}
      </ul>
      <Button variant="outline" size="sm" className="w-fit" onClick={() => setEditing(list.length)}>
        <Plus />
        Add check
      </Button>
      {editing !== null && (
        <CheckDialog checks={list} index={editing} onChange={onChange} onClose={() => setEditing(null)} />
      )}
    </div>
  );
}
