import type { PromptVia } from "@/core/agents/definition";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { stdout } from "../../output/terminal";

interface Flags {
  agent?: string;
  agentCommand?: string;
  promptVia?: PromptVia;
  model?: string;
  flag?: string[];
  credential?: string;
  share?: boolean;
}

export default async function addProfile(name: string, { agentCommand: command, promptVia, model, ...flags }: Flags) {
  const agent = command === undefined ? flags.agent : "command";
  if (agent === undefined) throw badInput("Name the profile's agent with --agent, or give --agent-command.");
  const { api } = await connect();
  const [profiles, credentials] = await Promise.all([api.profile.list.query(), api.credential.list.query()]);
  const named = credentials.filter((each) => each.isUsable && each.name === flags.credential);
  const credential = named.find(({ isOwn }) => isOwn) ?? named[0];
  if (flags.credential !== undefined && !credential)
    throw badInput(`There is no credential "${flags.credential}". \`ralph-fleet agent list\` shows them.`);
  const existing = profiles.find((each) => each.isOwn && each.name === name);
  await api.profile.save.mutate({
    ...{ id: existing?.id, name, agent, command, promptVia, model },
    ...{ flags: flags.flag, credentialId: credential?.id, isShared: flags.share },
  });
  stdout.line(
    `${existing ? "Replaced" : "Added"} the profile ${name}. Use it with \`ralph-fleet run --profile ${name}\`.`,
  );
  return EXIT.ok;
}
