import { existsSync } from "node:fs";
import { join } from "node:path";
import { readEnvironmentLayer } from "@/core/config/environment";
import { dataFolder, homePaths } from "@/node/home";
import { connect, namedAddress } from "../connection/connect";
import { openRepository } from "../git/repository";
import { findProjectId } from "../run/checkout";

async function projectsPrdPath(): Promise<string | null | undefined> {
  // No server is started only to say that it knows nothing.
  if (!namedAddress() && !existsSync(homePaths(dataFolder()).secretKey)) return null;
  const [{ api }, repository] = await Promise.all([connect(), openRepository()]);
  const { project, server } = await api.settings.layers.query({ projectId: await findProjectId(api, repository) });
  return project.prdPath === undefined ? server.prdPath : project.prdPath;
}

/** The file that the prdPath setting names, if any. */
export async function configuredPrd(root: string): Promise<string | null> {
  const path = readEnvironmentLayer(process.env).prdPath ?? (await projectsPrdPath());
  return path ? join(root, path) : null;
}
