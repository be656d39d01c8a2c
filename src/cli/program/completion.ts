import type { Command } from "commander";

/** The library walks every command, so it is loaded only when a shell asks. */
export async function addCompletion(program: Command, [first]: string[]): Promise<void> {
  if (first === "completion" || first === "complete") {
    (await import("@bomb.sh/tab/commander")).default(program, { completionCommandName: "completion" });
  } else {
    program.commandsGroup("This machine:");
    program.command("completion <shell>").description("print the completion script for bash, zsh, fish or powershell");
  }
}
