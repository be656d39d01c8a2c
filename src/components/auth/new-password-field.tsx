import { Field } from "@/components/common/field";
import { Input } from "@/components/ui/input";

export function NewPasswordField({ label }: { label: string }) {
  return (
    <Field label={label} hint="At least 8 characters.">
      {(id) => <Input id={id} name="password" type="password" autoComplete="new-password" required />}
    </Field>
  );
}
