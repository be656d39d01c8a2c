import type { Command, Option } from "commander";
import { createProgram } from "@/cli/program/program";
import { code, page, prose, sentences, table } from "./markdown";
import { listChoices } from "./schema";

const withSubcommands = (command: Command): Command[] => [command, ...command.commands.flatMap(withSubcommands)];

const pathOf = (command: Command): string =>
  command.parent?.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

function usageOf(command: Command): string {
  const words = command.registeredArguments.map((argument) => {
    const name = `${argument.name()}${argument.variadic ? "..." : ""}`;
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  return [pathOf(command), ...words].join(" ");
}

function optionRow({ flags, description, argChoices, defaultValue, mandatory }: Option): string[] {
  const hasDefault = typeof defaultValue === "string" || typeof defaultValue === "number";
  const byDefault = hasDefault && `Default: ${code(String(defaultValue))}`;
  return [code(flags), sentences(prose(description), listChoices(argChoices), byDefault, mandatory && "Required")];
}

/** An argument's row, where it says more than the usage does. */
function argumentRows({ registeredArguments }: Command): string[][] {
  return registeredArguments
    .map((argument) => [
      code(argument.name()),
      sentences(prose(argument.description), listChoices(argument.argChoices)),
    ])
    .filter(([, meaning]) => meaning);
}

/** Each row is spelled out under the first command that has it, and later ones point there. */
function describeCommand(command: Command, rows: string[][], firstWith: Map<string, Command>): string[] {
  const key = (row: string[]) => row.join(" ");
  for (const row of rows) if (!firstWith.has(key(row))) firstWith.set(key(row), command);
  const owners = [...new Set(rows.flatMap((row) => firstWith.get(key(row)) ?? []))];
  const rowsOf = (owner: Command) => rows.filter((row) => firstWith.get(key(row)) === owner);
  const borrowed = owners.map((owner) => {
    const flags = rowsOf(owner).flatMap(([name]) => (name?.startsWith("`-") ? name : []));
    return owner !== command && flags.length > 0 && `Takes ${flags.join(", ")} like ${code(pathOf(owner))}`;
  });
  const aliases = command.aliases().map((alias) => `Also called ${code(alias)}`);
  return [
    `${command.parent?.parent ? "###" : "##"} ${code(usageOf(command))}`,
    sentences(prose(command.description()), ...aliases, ...borrowed),
    ...(owners.includes(command) ? [table(["Takes", "Meaning"], rowsOf(command))] : []),
  ];
}

export function commandsPage(): string {
  const program = createProgram();
  const common = program.options.filter(({ long }) => long !== "--version");
  const isOwn = ({ long, hidden }: Option) => !hidden && !common.some((option) => option.long === long);
  const firstWith = new Map<string, Command>();
  const sections = program.commands.flatMap(withSubcommands).flatMap((command) => {
    const rows = [...argumentRows(command), ...command.options.filter(isOwn).map(optionRow)];
    return describeCommand(command, rows, firstWith);
  });
  return page("Commands", "src/cli/program", [
    "Each starts with `ralph-fleet`. [CLI and API](../cli-and-api.md) has the exit codes and the JSON output. Every command takes `--help`, and:",
    table(["Flag", "Meaning"], common.map(optionRow)),
    ...sections,
  ]);
}
