import { existsSync } from "node:fs";
import { join } from "node:path";
import { readEnvironmentLayer } from "@/core/config/environment";
import { dataFolder, homePaths } from "@/node/home";
import { connect, namedAddress } from "../connection/connect";
import { findRepository } from "../git/repository";
import { findProjectId } from "../project/find";
import { prdOfProject } from "../run/prds";

/** The file that the prdPath setting names, if any. */
export async function configuredPrd(root: string): Promise<string | null> {
  const { prdPath } = readEnvironmentLayer(process.env);
  if (prdPath) return join(root, prdPath);
  // No server is started only to say that it knows nothing.
  if (!namedAddress() && !existsSync(homePaths(dataFolder()).secretKey)) return null;
  const repository = await findRepository();
  if (!repository) return null;
  const { api } = await connect();
  return prdOfProject(api, await findProjectId(api, repository), root);
}
