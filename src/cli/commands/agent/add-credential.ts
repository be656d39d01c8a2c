import { text } from "node:stream/consumers";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { stdout } from "../../output/terminal";

interface Flags {
  agent: string;
  provider?: string;
  subscription?: boolean;
  baseUrl?: string;
  share?: boolean;
}

export default async function addCredential(name: string, { agent, provider, baseUrl, share, subscription }: Flags) {
  // Never an argument, which other users and the shell's history would see.
  if (process.stdin.isTTY)
    throw badInput(
      "Pipe the key in, as in: printenv ANTHROPIC_API_KEY | ralph-fleet agent add-credential work --agent claude",
    );
  const value = await text(process.stdin);
  const kind = subscription ? "subscription" : "api_key";
  const { api } = await connect();
  const existing = (await api.credential.list.query()).find((each) => each.isOwn && each.name === name);
  if (existing && (existing.agent !== agent || existing.kind !== kind || existing.provider !== (provider ?? null)))
    throw badInput(`Your credential "${name}" is of another agent or kind. Choose another name.`);
  const fields = { value, baseUrl, isShared: share };
  await (existing
    ? api.credential.edit.mutate({ id: existing.id, ...fields })
    : api.credential.add.mutate({ name, agent, kind, provider, ...fields }));
  stdout.line(`${existing ? "Replaced" : "Added"} the credential "${name}".`);
  return EXIT.ok;
}
