import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { authorizePatch, describePatch, patchSchema } from "./patch";

export const changeServerSettings = defineOperation({
  permission: "server:configure",
  input: patchSchema,
  async run({ db, bus, actor }, patch) {
    authorizePatch(actor, patch);
    await db.$transaction(async (tx) => {
      await tx.$executeRaw`
        INSERT INTO "ServerValue" (key, value) VALUES ('settings', ${JSON.stringify(patch.set)}::jsonb)
        ON CONFLICT (key) DO UPDATE SET value = ("ServerValue".value - ${patch.unset}::text[]) || excluded.value`;
      await recordAudit(tx, actor, { action: "server.configured", ...describePatch(patch) });
    });
    bus.emit("changed", "settings");
  },
});
