import { backupName } from "@/core/backup-name";
import { recordAudit } from "../audit/record";
import { startAttachment } from "../evidence/attachment";
import type { Route } from "../http/route";

export const backupRoute: Route = {
  method: "POST",
  path: /^\/api\/backup$/,
  access: "server:configure",
  async handle({ db, pool, config, actor }, _request, response) {
    await recordAudit(db, actor, { action: "server.backup_taken", summary: "Took a backup" });
    const { writeBackup } = await import("./write-backup");
    await writeBackup({ home: config.home, pool }, () => {
      startAttachment(response, backupName("ralph-fleet", new Date()));
      return response;
    });
  },
};
