import { findAgent } from "@/core/agents";
import { dataFolder, prepareDataFolder } from "@/node/home";
import { hasLogin, setLoginShared } from "../../../worker/agents/login";
import { createApi } from "../connection/api";
import { findLocalServer } from "../connection/local";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stdout } from "../output/terminal";

export default async function shareLogin(name: string, { revoke }: { revoke?: boolean }) {
  const agent = findAgent(name);
  if (agent?.login && !revoke && !hasLogin(name)) {
    throw badInput(`${agent.label} has no login on this machine. Start \`${agent.program}\` and sign in first.`);
  }
  const home = dataFolder();
  prepareDataFolder(home);
  setLoginShared(home, name, !revoke);
  const local = await findLocalServer(home);
  if (local.state === "ready") await createApi(local.address).worker.list.query({ refresh: true });
  stdout.line(`Runs on this machine ${revoke ? "no longer" : "may now"} use your ${agent?.label} login.`);
  return EXIT.ok;
}
