import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { stdout } from "../../output/terminal";
import { chooseProject } from "../../project/find";

export default async function disconnect(flags: { project?: string }) {
  const { api } = await connect();
  const { id: projectId, name } = await chooseProject(api, flags.project);
  await api.forge.disconnect.mutate({ projectId });
  stdout.line(`${name} is connected to no forge now.`);
  return EXIT.ok;
}
