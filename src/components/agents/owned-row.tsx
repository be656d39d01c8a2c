import { Lock, Users } from "lucide-react";
import type { ReactNode } from "react";
import { ConfirmDelete } from "@/components/common/confirm-dialog";
import { EditButton } from "@/components/common/row-actions";
import { Badge } from "@/components/ui/badge";
import { Label } from "@/components/ui/label";
import { Switch } from "@/components/ui/switch";
import { useMay } from "@/lib/use-may";

interface OwnedRowProps {
  item: { name: string; ownerName: string; isOwn: boolean; isShared: boolean };
  /** What deleting it does. */
  consequence: string;
  onEdit: () => void;
  onDelete: () => void;
  children: ReactNode;
}

/** A profile or a credential: its name, whose it is, and what the reader may do with it. */
export function OwnedRow({ item, consequence, onEdit, onDelete, children }: OwnedRowProps) {
  const { name, ownerName, isOwn, isShared } = item;
  const isAdmin = useMay("server:configure");
  return (
    <li aria-label={name} className="flex items-start gap-1 py-3 pr-2 pl-4">
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-1">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="wrap-anywhere font-medium">{name}</span>
          <Badge variant="outline">
            {isShared ? <Users /> : <Lock />}
            {isShared ? "Shared" : "Private"}
          </Badge>
          {!isOwn && <span className="wrap-anywhere text-muted-foreground text-xs">Belongs to {ownerName}</span>}
        </p>
        {children}
      </div>
      {isOwn && <EditButton what={name} onClick={onEdit} />}
      {(isOwn || isAdmin) && <ConfirmDelete what={name} description={consequence} onConfirm={onDelete} />}
    </li>
  );
}

export function ShareSwitch({
  on,
  onChange,
  effect,
}: {
  on: boolean;
  onChange: (on: boolean) => void;
  effect: string;
}) {
  return (
    <Label className="leading-snug">
      <Switch checked={on} onCheckedChange={onChange} />
      Shared<span className="font-normal text-muted-foreground">{effect}</span>
    </Label>
  );
}
