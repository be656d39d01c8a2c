import { CommanderError } from "commander";
import { messageOf, UserError } from "@/core/errors";
import { EXIT, exit } from "./exit";
import { stderr } from "./output/terminal";
import { addCompletion } from "./program/completion";
import { createProgram } from "./program/program";
import { withoutWorkflowFlags } from "./program/workflow-commands";

try {
  const program = createProgram();
  await addCompletion(program, process.argv.slice(2));
  await program.parseAsync(await withoutWorkflowFlags(program, process.argv.slice(2)), { from: "user" });
} catch (error) {
  // Commander has printed its own errors, and throws for --help and --version too.
  if (error instanceof CommanderError) await exit(error.exitCode === 0 ? EXIT.ok : EXIT.badInput);
  stderr.line(["red", "error: "], messageOf(error));
  await exit(error instanceof UserError ? EXIT.badInput : EXIT.notCompleted);
}
