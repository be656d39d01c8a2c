import { type Part, plain } from "./terminal";

/** Pads every column but the last. */
export function table(rows: Part[][], indent = ""): Part[][] {
  const textOf = (cell: Part) => plain(typeof cell === "string" ? cell : cell[1]).replace(/\s+/g, " ");
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, textOf(cell).length);
    });
  }
  return rows.map((row) => [
    indent,
    ...row.map((cell, column): Part => {
      const text = column < row.length - 1 ? textOf(cell).padEnd((widths[column] ?? 0) + 2) : textOf(cell);
      return typeof cell === "string" ? text : [cell[0], text];
    }),
  ]);
}
