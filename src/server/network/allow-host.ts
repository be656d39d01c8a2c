import { UserError } from "@/core/errors";
import { allowedHostSchema, confinementOf, MAX_ALLOWED_HOSTS } from "@/core/network/settings";
import type { Settings, SettingsLayer } from "@/core/settings";
import { runInputSchema } from "@/protocol/inputs";
import { recordAudit } from "../audit/record";
import { fromJson } from "../engine/rows";
import { defineOperation } from "../operation";
import { controlRun } from "../run/controls";
import { findRun } from "../run/find";

/** For the run's project from now on, for the run, and for those of its jobs that are running. */
export const allowHost = defineOperation({
  permission: "project:configure",
  input: runInputSchema.extend({ host: allowedHostSchema }),
  async run(context, { run, host }) {
    const { db, bus, actor, workers } = context;
    const { id, projectId, settings } = await findRun(db, run);
    if (fromJson<Settings>(settings).network === "none") {
      throw new UserError("conflict", 'This run\'s network is "none", so no host can be allowed for it.');
    }
    await db.$transaction(async (tx) => {
      const [project] = await tx.$queryRaw<{ settings: SettingsLayer }[]>`
        SELECT settings FROM "Project" WHERE id = ${projectId} FOR UPDATE`;
      const { allowedHosts = [] } = project?.settings ?? {};
      if (allowedHosts.includes(host)) return;
      if (allowedHosts.length >= MAX_ALLOWED_HOSTS) {
        throw new UserError("bad_input", `A project may list at most ${MAX_ALLOWED_HOSTS} hosts.`);
      }
      const after = { allowedHosts: [...allowedHosts, host] };
      await tx.$executeRaw`UPDATE "Project" SET settings = settings || ${JSON.stringify(after)}::jsonb WHERE id = ${projectId}`;
      const summary = `Allowed ${host} for the project`;
      await recordAudit(tx, actor, {
        action: "network.allowed",
        summary,
        projectId,
        data: { before: { allowedHosts }, after },
      });
    });
    bus.emit("changed", "settings");
    const summary = await controlRun(context, id, (session) => {
      if (!confinementOf(session.state.settings).allowedHosts.includes(host)) session.apply({ type: "allow", host });
    });
    workers.allow(id, host);
    return summary;
  },
});
