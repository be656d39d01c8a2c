import { z } from "zod";
import { UserError } from "@/core/errors";
import { findProjectNamed } from "@/core/project/find-named";
import type { Config } from "../config";
import type { Database } from "../database/client";

/** An id or a name. */
export const tokenInputSchema = z.object({ token: z.string().max(200) });

/** Ids or names. None stands for every project. */
export const projectsSchema = z.array(z.string().max(200)).max(500);

export async function findToken(db: Database, idOrName: string) {
  const token = await db.workerToken.findFirst({
    where: { revokedAt: null, OR: [{ id: idOrName }, { name: idOrName }] },
  });
  if (!token) throw new UserError("not_found", `There is no worker token "${idOrName}".`);
  return token;
}

export async function findProjectIds(db: Database, idsOrNames: string[]): Promise<string[]> {
  const projects = await db.project.findMany({ select: { id: true, name: true } });
  return [...new Set(idsOrNames.map((given) => findProjectNamed(projects, given).id))];
}

/** The only time that a secret is shown. */
export function reveal({ publicUrl }: Config, { id, name }: { id: string; name: string }, secret: string) {
  const { hostname } = new URL(publicUrl);
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
  return {
    id,
    name,
    secret,
    command: `RALPH_FLEET_WORKER_TOKEN=${secret} ralph-fleet worker --url '${publicUrl}'`,
    notice: isLocal
      ? `Other machines cannot reach ${publicUrl}. Start the server with --host, and set RALPH_FLEET_PUBLIC_URL.`
      : null,
  };
}
