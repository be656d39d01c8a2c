export const code = (text: string) => `\`${text}\``;

export const codes = (values: readonly unknown[]) => values.map((value) => code(String(value))).join(", ");

/** Help texts are written for terminals and forms, where `<name>` and `*` mean nothing. Code spans stay as they are. */
export const prose = (text: string) =>
  text.replace(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));

/** Each part as a sentence of its own. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts
    .flatMap((part) => (part ? part.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".") : []))
    .join(" ");
}

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

export function page(title: string, source: string, blocks: string[]): string {
  return `${[`<!-- Written by \`npm run docs\` from ${source}. -->`, `# ${title}`, ...blocks].join("\n\n")}\n`;
}
