import { Card } from "@/components/ui/card";
import { Table, TableBody, TableCell, TableHead, TableHeader, TableRow } from "@/components/ui/table";
import { formatMeasure, MEASURES, type Summary } from "./measures";

interface BreakdownProps {
  heading: string;
  groups: Summary["groups"];
  focus: string | null;
  onFocus: (key: string | null) => void;
}

export function Breakdown({ heading, groups, focus, onFocus }: BreakdownProps) {
  const columns = MEASURES.map((measure) => ({
    measure,
    most: measure.key === "firstTryRate" ? 1 : Math.max(...groups.map((group) => group[measure.key] ?? 0)) || 1,
  }));
  return (
    <Card className="overflow-hidden">
      <Table className="table-fixed max-md:text-xs">
        <TableHeader>
          <TableRow>
            <TableHead className="w-[28%]">{heading}</TableHead>
            {MEASURES.map(({ key, shortLabel }) => (
              <TableHead key={key} className="max-md:px-0.5 max-md:text-right">
                {shortLabel}
              </TableHead>
            ))}
          </TableRow>
        </TableHeader>
        <TableBody>
          {groups.map((group) => (
            <TableRow key={group.key} className="hover:bg-sidebar has-aria-pressed:bg-accent">
              <TableCell className="max-md:pr-0">
                <button
                  type="button"
                  aria-pressed={focus === group.key}
                  onClick={() => onFocus(focus === group.key ? null : group.key)}
                  className="block max-w-full truncate font-medium after:absolute after:inset-0"
                >
                  {group.label}
                </button>
              </TableCell>
              {columns.map(({ measure, most }) => (
                <TableCell key={measure.key} className="max-md:px-0.5">
                  <div className="flex items-center gap-2 whitespace-nowrap tabular-nums max-md:justify-end">
                    <span className="shrink-0 md:w-18">{formatMeasure(measure, group)}</span>
                    <span className="h-1.5 flex-1 overflow-hidden rounded-full bg-muted max-md:hidden">
                      <span
                        className="block h-full rounded-full bg-primary/75"
                        style={{ width: `${((group[measure.key] ?? 0) / most) * 100}%` }}
                      />
                    </span>
                  </div>
                </TableCell>
              ))}
            </TableRow>
          ))}
        </TableBody>
      </Table>
    </Card>
  );
}
