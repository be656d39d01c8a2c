import { Argument, type Command, Option } from "commander";
import { ROLES } from "@/core/access";
import { lazy, lazyNamed } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { repeated } from "./values";

const remotes = () => import("../commands/remote");
const users = () => import("../commands/user");

function addRemoteCommands(remote: Command): void {
  remote
    .command("list")
    .description("list them")
    .option(...JSON_FLAG)
    .action(lazyNamed(remotes, "list"));
  remote
    .command("test")
    .description("check that one, or each, answers and takes its token")
    .argument("[alias]")
    .option(...JSON_FLAG)
    .action(lazyNamed(remotes, "test"));
  remote
    .command("use")
    .description("send commands there from now on")
    .argument("<alias>", '"local" is this machine\'s server')
    .action(lazyNamed(remotes, "use"));
  remote
    .command("remove")
    .description("forget one, and revoke its token")
    .argument("<alias>")
    .action(lazyNamed(remotes, "remove"));
}

function addUserCommands(user: Command): void {
  const about = (name: string, description: string) => user.command(name).description(description).argument("<email>");
  user
    .command("list")
    .description("list accounts and invitations")
    .option(...JSON_FLAG)
    .action(lazyNamed(users, "list"));
  about("invite", "print a link that creates an account")
    .option("--project <name>", "a project to put them in; repeatable", repeated)
    .addOption(new Option("--role <role>", "their role there").choices(ROLES).default("member"))
    .option("--can-add-projects", "let them add projects of their own")
    .option("--admin", "make them an admin")
    .action(lazyNamed(users, "invite"));
  about("role", "give someone a role in a project, or take it away")
    .argument("<project>")
    .addArgument(new Argument("<role>").choices([...ROLES, "none"]))
    .action(lazyNamed(users, "setRole"));
  about("reset", "print a link that sets a new password").action(lazyNamed(users, "reset"));
  about("deactivate", "shut someone out at once").action(lazyNamed(users, "deactivate"));
  about("reactivate", "let them in again").action(lazyNamed(users, "reactivate"));
  about("recover", "on the server's machine: make them an admin, and print a link that lets them in").action(
    lazyNamed(users, "recover"),
  );
}

export function addAccessCommands(program: Command): void {
  program.commandsGroup("Servers and people:");
  program
    .command("login")
    .description("sign in to a server through the browser")
    .argument("<url>")
    .option("--alias <name>", "what to call it; else its host")
    .option("--no-browser", "only print the address")
    .action(lazy(() => import("../commands/login")));
  addRemoteCommands(program.command("remote").description("manage the servers that you are signed in to"));
  addUserCommands(program.command("user").description("manage who has access"));
}
