import { type Command, Option } from "commander";
import { lazy } from "./lazy";
import { runCommand } from "./run-commands";
import { JSON_FLAG } from "./run-flags";

export function addStoryCommands(program: Command): void {
  const story = (name: string, description: string) =>
    runCommand(program, name, description)
      .argument("<story>", "a story's id")
      .option(...JSON_FLAG);
  const note = ["--note <text>", "for the agent's next prompt"] as const;

  program.commandsGroup("Stories:");
  story("retry", "give a story a fresh allowance of iterations")
    .option(...note)
    .action(lazy(() => import("../commands/retry")));
  runCommand(program, "answer", "answer an agent's question; without an answer, show the open ones")
    .argument("[story]", "a story's id")
    .argument("[answer...]", "your words, or the number of a suggested answer")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/answer")));
  story("skip", "leave a story out, which blocks its dependents").action(lazy(() => import("../commands/skip")));
  story("done", "mark a story done, unverified").action(lazy(() => import("../commands/done")));
  story("approve", "let a held change land through the checks")
    .option("--commit <sha>", "only if this is still its work")
    .action(lazy(() => import("../commands/approve")));
  story("reject", "send a held change back to the agent")
    .option(...note)
    .action(lazy(() => import("../commands/reject")));
  story("takeover", "hold a story, and bring its work into a local branch").action(
    lazy(() => import("../commands/takeover")),
  );
  story("handback", "hand in your commits for a story that you took over")
    .option("--branch <name>", "the branch or commit; else the one that takeover made")
    .addOption(new Option("--to <whom>", "who goes on with it").choices(["checks", "agent"]).default("checks"))
    .option(...note)
    .action(lazy(() => import("../commands/handback")));
  story("revert", "take a landed story back, as a checked commit").action(lazy(() => import("../commands/revert")));
  story("redo", "take a landed story back, and have it done again").action(lazy(() => import("../commands/redo")));
}
