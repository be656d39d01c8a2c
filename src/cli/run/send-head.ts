import type { Server } from "../connection/connect";
import { findCommit } from "../git/repository";
import { sendCommits } from "./send";

/** So that the server reads the files of this checkout's commit, as it does for a run that is started here. */
export async function sendHead(server: Server, projectId: string, root: string): Promise<string> {
  return sendCommits(server, projectId, { root, head: await findCommit(root, "HEAD") });
}
