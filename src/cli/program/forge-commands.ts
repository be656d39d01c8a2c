import { type Command, Option } from "commander";
import { FORGE_KINDS } from "@/core/forge/address";
import { lazy } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { filled } from "./values";

const PROJECT_FLAG = ["--project <name>", "the project, if it is not this repository's", filled] as const;

export function addForgeCommands(program: Command): void {
  const forge = program.command("forge").description("connect the project to GitHub, GitLab, Gitea or Forgejo");
  forge
    .command("show", { isDefault: true })
    .description("show the connection, and its webhook's address")
    .option(...PROJECT_FLAG)
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/forge/show")));
  forge
    .command("connect")
    .description("try a connection and store it; what is left out is taken from the repository's origin")
    .addOption(new Option("--kind <kind>", "gitea is for Forgejo too").choices(FORGE_KINDS))
    .option("--url <address>", "the site, such as https://git.example.com", filled)
    .option("--repository <name>", "such as team/shop", filled)
    .option("--token-stdin", "read the access token from stdin; else the project's own is used")
    .option("--new-secret", "replace the webhook's secret")
    .option(...PROJECT_FLAG)
    .action(lazy(() => import("../commands/forge/connect")));
  forge
    .command("disconnect")
    .description("delete the connection and its token")
    .option(...PROJECT_FLAG)
    .action(lazy(() => import("../commands/forge/disconnect")));
}
