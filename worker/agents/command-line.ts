import { posix } from "node:path";
import type { Environment } from "@/core/agents/definition";
import { quote } from "@/core/shell";
import type { IterationJob } from "@/protocol/job";
import type { Command } from "../sandbox/command";
import type { Launch } from "./launch";

interface Setting {
  job: IterationJob;
  budgetUsd: number | null;
  /** With the gateway's tokens. */
  environment: Environment;
  /** As the box sees them. */
  home: string;
  promptPath: string;
}

/** Its `prologue` writes the agent's files: from inside the box, since a set-up may have left links in the home. */
export function commandLine(
  { agent, program, promptVia }: Launch,
  { job, budgetUsd, environment, home, promptPath }: Setting,
): Pick<Command, "prologue" | "argv" | "environment" | "stdin"> {
  const { command, model, flags } = job.agent;
  // A leading dash would make it a flag.
  const asArgument = promptVia === "argument" ? [job.prompt.replace(/^-/, " -")] : [];
  const more = [...flags, ...(promptVia === "file" ? [promptPath] : asArgument)];
  const start = agent.start({ command, model, budgetUsd, environment, hasMoreArguments: more.length > 0 });
  const writes = Object.entries(start.files ?? {}).map(([name, text]) => {
    const file = posix.join(home, name);
    return `command -p mkdir -p ${quote(posix.dirname(file))} && printf %s ${quote(text)} >${quote(file)}`;
  });
  return {
    prologue: writes.join("\n"),
    argv: [program, ...start.arguments, ...more],
    environment: {
      ...start.environment,
      ...environment,
      ...(promptVia === "variable" && { RALPH_PROMPT: job.prompt }),
    },
    stdin: promptVia === "stdin" ? promptPath : "/dev/null",
  };
}
