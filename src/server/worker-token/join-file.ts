import { existsSync } from "node:fs";
import { writePrivateFile } from "@/node/files";
import { SYSTEM } from "../auth/actor";
import type { Services } from "../services";
import { createWorkerToken } from "./create";
import { rotateWorkerToken } from "./rotate";

const NAME = "Join file";

/** Puts a token where workers that start along with the server can read it. Deleting the file asks for a new secret. */
export async function provideJoinFile(services: Services, path: string): Promise<void> {
  const context = { ...services, actor: SYSTEM };
  const isKnown = (await services.db.workerToken.count({ where: { name: NAME } })) > 0;
  if (isKnown && existsSync(path)) return;
  const live = await services.db.workerToken.findFirst({ where: { name: NAME, revokedAt: null } });
  const { secret } = live
    ? await rotateWorkerToken(context, { token: live.id, graceMs: 0 })
    : await createWorkerToken(context, { name: NAME });
  writePrivateFile(path, `${secret}\n`);
}
