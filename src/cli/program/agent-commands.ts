import { type Command, Option } from "commander";
import { lazy } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { dollars, filled, repeated } from "./values";

const SHARE_FLAG = ["--share", "let everyone on this server use it"] as const;

export function addAgentCommands(program: Command): void {
  program.commandsGroup("Agents and money:");
  const agent = program.command("agent").description("choose agents, and manage their profiles and credentials");
  agent
    .command("list")
    .description("show the installed agents, and your profiles and credentials")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/agent/list")));
  agent
    .command("current")
    .description("show the agent that a run here would use, and what it would bill")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/agent/current")));
  agent
    .command("set")
    .description("choose the profile or agent for this project, or as the flags say")
    .argument("<name>", "a profile or an agent")
    .option("--model <model>", "in place of the profile's own", filled)
    .addOption(new Option("--server", "for every project that has not chosen").conflicts("run"))
    .addOption(new Option("--project <name>", "for another project than this folder's").conflicts(["server", "run"]))
    .option("--run <run>", "for a run, from its next iteration")
    .addOption(new Option("--story <id>", "for one story of that run").conflicts(["step", "model"]))
    .addOption(new Option("--step <name>", "for one step of that run").conflicts("model"))
    .action(lazy(() => import("../commands/agent/set")));
  agent
    .command("add-profile")
    .description("save a profile, replacing your own of that name")
    .argument("<name>")
    .addOption(new Option("--agent <name>", "the agent, such as claude").conflicts("agentCommand"))
    .option("--agent-command <shell>", "any command as the agent", filled)
    .addOption(
      new Option("--prompt-via <way>", "how the command gets its prompt").choices([
        "stdin",
        "argument",
        "variable",
        "file",
      ]),
    )
    .option("--model <model>", "the agent's model", filled)
    .option("--flag <word>", "one further word for its command line", repeated)
    .option("--credential <name>", "what it bills; else the credential of whoever starts the run")
    .option(...SHARE_FLAG)
    .action(lazy(() => import("../commands/agent/add-profile")));
  agent
    .command("add-credential")
    .description("store a key or token from stdin, replacing your own of that name")
    .argument("<name>")
    .requiredOption("--agent <name>", "the agent that it signs in")
    .option("--provider <name>", "whose key it is, for an agent that serves several")
    .option("--subscription", "it is a subscription's token, as `claude setup-token` prints")
    .option("--base-url <url>", "the only address that it is sent to; else the provider's")
    .option(...SHARE_FLAG)
    .action(lazy(() => import("../commands/agent/add-credential")));
  agent
    .command("share-login")
    .description("let runs use the login that an agent has on this machine")
    .argument("<name>", "the agent, such as claude")
    .option("--revoke", "take that back")
    .action(lazy(() => import("../commands/share-login")));
  program
    .command("budget")
    .description("show or set this project's budget for a month")
    .addOption(new Option("--set <usd>", "for all of its runs together").argParser(dollars).conflicts("remove"))
    .option("--project <name>", "another project than this folder's")
    .option("--remove", "have no monthly budget")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/budget")));
}
