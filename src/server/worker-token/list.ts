import { z } from "zod";
import { defineOperation } from "../operation";

export const listWorkerTokens = defineOperation({
  permission: "server:configure",
  input: z.void(),
  async run({ db, workers }) {
    const [tokens, projects] = await Promise.all([
      db.workerToken.findMany({ where: { revokedAt: null }, orderBy: { createdAt: "asc" } }),
      db.project.findMany({ select: { id: true, name: true } }),
    ]);
    return tokens.map(({ id, name, projectIds, createdAt, createdByName, previousUntil }) => ({
      id,
      name,
      /** Null: every project. */
      projects: projectIds.length === 0 ? null : projects.filter((project) => projectIds.includes(project.id)),
      createdAt: createdAt.getTime(),
      createdByName,
      /** While the secret from before the last rotation still works. */
      previousUntil: Number(previousUntil) > Date.now() ? Number(previousUntil) : null,
      connectedWorkers: workers.connected().filter(({ grant }) => grant.id === id).length,
    }));
  },
});
