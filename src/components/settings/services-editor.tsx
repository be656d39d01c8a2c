import { Plus } from "lucide-react";
import { useState } from "react";
import { DeleteButton, EditButton } from "@/components/common/row-actions";
import { Button } from "@/components/ui/button";
import { SERVICE_PRESETS, type Service } from "@/core/project/services";
import { ServiceDialog } from "./service-dialog";

interface ServicesEditorProps {
  services: Service[];
  onChange: (services: Service[]) => void;
}

export function ServicesEditor({ services, onChange }: ServicesEditorProps) {
  const [editing, setEditing] = useState<{ index: number; initial?: Service } | null>(null);
  const starts: [label: string, initial?: Service][] = [["Add service"], ...Object.entries(SERVICE_PRESETS)];
  return (
    <div className="grid grid-cols-1 gap-2">
      <ul className="divide-y rounded-md border empty:hidden">
        {services.map((service, index) => (
          <li key={service.name} className="flex items-center gap-1 py-1.5 pr-1.5 pl-3">
            <div className="min-w-0 flex-1">
              <p className="truncate">
                <span className="mr-2 font-medium">{service.name}</span>
                <code className="text-xs">{service.command.split("\n").at(-1)}</code>
              </p>
              <p className="wrap-anywhere text-muted-foreground text-xs">
                {Object.keys(service.variables ?? {}).join(", ")}
              </p>
            </div>
            <EditButton what={service.name} onClick={() => setEditing({ index, initial: service })} />
            <DeleteButton what={service.name} onClick={() => onChange(services.toSpliced(index, 1))} />
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-2">
        {starts
          .filter(([, initial]) => !services.some(({ name }) => name === initial?.name))
          .map(([label, initial]) => (
            <Button
              key={label}
              variant={initial ? "ghost" : "outline"}
              size="sm"
              onClick={() => setEditing({ index: services.length, initial })}
            >
              <Plus />
              {label}
            </Button>
          ))}
      </div>
      {editing && (
        <ServiceDialog services={services} {...editing} onChange={onChange} onClose={() => setEditing(null)} />
      )}
    </div>
  );
}
