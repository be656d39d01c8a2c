import { TextField } from "@/components/common/field";

export function NewPasswordField({ label }: { label: string }) {
  return (
    <TextField
      label={label}
      hint="At least 8 characters."
      name="password"
      type="password"
      autoComplete="new-password"
      required
    />
  );
}
