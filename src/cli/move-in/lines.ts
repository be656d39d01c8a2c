import type { Line, TakeoverView } from "@/core/move-in/describe";
import type { Unused } from "@/core/move-in/takeover";
import type { Part, Style } from "../output/terminal";

export const isEmpty = ({ commands, others, unused }: TakeoverView) =>
  commands.length + others.length + unused.length === 0;

function section(title: string, lines: Part[][]): Part[][] {
  return lines.length === 0 ? [] : [[`  ${title}`], ...lines];
}

/** A command is shown whole, as this is where a person decides to run it. */
function usedLines(lines: Line[], style: Style): Part[][] {
  return lines.map(({ name, value, replaces, from }) => [
    `    ${name}: `,
    [style, value.replaceAll("\n", `\n${" ".repeat(name.length + 6)}`)],
    ["dim", `  (${from}${replaces === undefined ? "" : `; in place of ${replaces}`})`],
  ]);
}

export function unusedLines(unused: Unused[]): Part[][] {
  return unused.map(({ place, reason }) => [`    ${place}: `, ["dim", reason.replaceAll("\n", "\n      ")]]);
}

export function takeoverLines(whose: string, { tools, commands, others, unused }: TakeoverView): Part[][] {
  return [
    [["bold", tools.length > 0 ? `${whose}, from ${tools.join(", ")}` : whose]],
    ...section("Commands and hooks that will run, in the sandbox:", usedLines(commands, "yellow")),
    ...section("Used:", usedLines(others, "bold")),
    ...section("Not used:", unusedLines(unused)),
    [],
  ];
}
