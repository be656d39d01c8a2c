import { Pencil, Trash2 } from "lucide-react";
import { Button, type ButtonProps } from "@/components/ui/button";

export function EditButton({ what, ...props }: ButtonProps & { what: string }) {
  return (
    <Button variant="ghost" size="icon-sm" aria-label={`Edit ${what}`} title="Edit" {...props}>
      <Pencil />
    </Button>
  );
}

export function DeleteButton({ what, ...props }: ButtonProps & { what: string }) {
  return (
    <Button variant="ghost" size="icon-sm" aria-label={`Delete ${what}`} title="Delete" {...props}>
      <Trash2 />
    </Button>
  );
}
