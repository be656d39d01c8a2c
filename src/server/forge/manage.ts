import { z } from "zod";
import { type ForgeKind, guessForge } from "@/core/forge/address";
import { recordAudit } from "../audit/record";
import { randomToken } from "../auth/secrets";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { requireConnection } from "./connection";

const input = z.object({ projectId: z.string() });

/** `guess` is what the project's git address suggests. No secret is in either. */
export const getForge = defineOperation({
  permission: "read",
  input,
  async run({ db, config }, { projectId }) {
    const [project, row] = await Promise.all([
      findProject(db, projectId),
      db.forge.findUnique({ where: { projectId } }),
    ]);
    return {
      guess: project.sourceKind === "url" ? guessForge(project.source) : null,
      connection: row && {
        kind: row.kind as ForgeKind,
        url: row.url,
        repository: row.repository,
        login: row.login,
        webhookUrl: `${config.publicUrl}/api/hooks/forge/${projectId}`,
        lastWebhookAt: row.lastWebhookAt?.getTime() ?? null,
      },
    };
  },
});

export const disconnectForge = defineOperation({
  permission: "project:configure",
  input,
  async run(context, { projectId }) {
    const { db, bus, actor } = context;
    const { kind, url, repository } = await requireConnection(context, projectId);
    await db.$transaction(async (tx) => {
      await tx.forge.deleteMany({ where: { projectId } });
      const data = { before: { kind, url, repository }, after: {} };
      await recordAudit(tx, actor, {
        action: "forge.disconnected",
        summary: `Disconnected ${url}/${repository}`,
        projectId,
        data,
      });
    });
    bus.emit("changed", "pulls");
  },
});

/** The secret is shown this once. */
export const renewWebhookSecret = defineOperation({
  permission: "project:configure",
  input,
  async run(context, { projectId }) {
    const { db, vault, bus, actor } = context;
    await requireConnection(context, projectId);
    const webhookSecret = randomToken();
    await db.$transaction(async (tx) => {
      const data = { sealedWebhookSecret: vault.seal(webhookSecret), lastWebhookAt: null };
      await tx.forge.update({ where: { projectId }, data });
      const summary = "Made a new secret for the forge's webhook";
      await recordAudit(tx, actor, { action: "forge.secret_renewed", summary, projectId });
    });
    bus.emit("changed", "pulls");
    return { webhookSecret };
  },
});
