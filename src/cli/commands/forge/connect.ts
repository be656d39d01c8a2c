import { text } from "node:stream/consumers";
import { type ForgeAddress, guessForge } from "@/core/forge/address";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { tryGit } from "../../git/git";
import { stdout } from "../../output/terminal";
import { chooseOrAddProject } from "../../project/find-or-add";
import { connectionLines } from "./show";

interface Flags extends Partial<ForgeAddress> {
  tokenStdin?: boolean;
  newSecret?: boolean;
  project?: string;
}

/** The server knows a checkout by its folder, and not where that was cloned from. */
async function guessFromOrigin() {
  return guessForge((await tryGit(process.cwd(), ["config", "remote.origin.url"])).stdout.trim());
}

export default async function connectForge(flags: Flags) {
  // Never an argument, which other users and the shell's history would see.
  if (flags.tokenStdin && process.stdin.isTTY) {
    throw badInput("Pipe the token in, as in: printenv GITHUB_TOKEN | ralph-fleet forge connect --token-stdin");
  }
  const token = flags.tokenStdin ? await text(process.stdin) : undefined;
  const server = await connect();
  const { forge } = server.api;
  const { id: projectId } = await chooseOrAddProject(server, flags.project);
  const known = await forge.get.query({ projectId });
  const guess = known.connection || known.guess || flags.project ? null : await guessFromOrigin();
  const { kind, url = guess?.url, repository = guess?.repository } = flags;
  const connected = await forge.connect.mutate({ projectId, kind, url, repository, token });
  const { webhookSecret } = flags.newSecret ? await forge.renewSecret.mutate({ projectId }) : connected;
  stdout.lines([
    ...(await connectionLines(server, projectId, webhookSecret)),
    [],
    ["A run opens a pull request with --pull-request. For every run, turn on the setting pullRequest."],
  ]);
  return EXIT.ok;
}
