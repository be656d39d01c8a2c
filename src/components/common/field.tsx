import { type ComponentProps, type ReactNode, useId } from "react";
import { Input } from "@/components/ui/input";
import { Label } from "@/components/ui/label";
import { describeError } from "@/lib/trpc";
import { cn } from "@/lib/utils";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  className?: string;
  /** Gets the id that the label points to. */
  children: (id: string) => ReactNode;
}

export function Field({ label, hint, className, children }: FieldProps) {
  const id = useId();
  return (
    <div className={cn("grid min-w-0 grid-cols-1 content-start gap-1.5", className)}>
      <Label htmlFor={id}>{label}</Label>
      {children(id)}
      {hint && <p className="text-muted-foreground text-xs">{hint}</p>}
    </div>
  );
}

export function TextField({ label, hint, ...input }: Pick<FieldProps, "label" | "hint"> & ComponentProps<"input">) {
  return (
    <Field label={label} hint={hint}>
      {(id) => <Input id={id} {...input} />}
    </Field>
  );
}

export function FormError({ error }: { error: { message: string } | null }) {
  return (
    error && (
      <p
        role="alert"
        className="wrap-anywhere whitespace-pre-wrap rounded-md bg-status-danger/10 px-3 py-2 text-status-danger"
      >
        {describeError(error)}
      </p>
    )
  );
}
