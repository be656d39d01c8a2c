import { Select, SelectContent, SelectItem, SelectTrigger, SelectValue } from "@/components/ui/select";

/** Radix reserves the empty string. */
const NONE = "-";

interface ChoiceProps {
  id?: string;
  "aria-label"?: string;
  className?: string;
  options: readonly (readonly [value: string, label: string])[];
  /** Offers null first, under this name. */
  noneLabel?: string;
  value: string | null;
  onChange: (value: string | null) => void;
}

export function Choice({ options, noneLabel, value, onChange, ...trigger }: ChoiceProps) {
  return (
    <Select value={value ?? NONE} onValueChange={(chosen) => chosen && onChange(chosen === NONE ? null : chosen)}>
      <SelectTrigger {...trigger}>
        <SelectValue />
      </SelectTrigger>
      <SelectContent>
        {noneLabel && <SelectItem value={NONE}>{noneLabel}</SelectItem>}
        {options.map(([option, label]) => (
          <SelectItem key={option} value={option}>
            {label}
          </SelectItem>
        ))}
      </SelectContent>
    </Select>
  );
}
