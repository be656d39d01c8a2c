import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { SERVER_KEY } from "../run/setting-layers";
import { checkTemplate } from "../template/check";
import { authorizePatch, patchSchema } from "./patch";
import { patchStoredLayer } from "./stored-layer";

export const changeServerSettings = defineOperation({
  permission: "server:configure",
  input: patchSchema,
  async run({ db, bus, actor, config }, patch) {
    await checkTemplate(config, patch.set);
    authorizePatch(actor, patch);
    await db.$transaction(async (tx) => {
      const change = await patchStoredLayer(tx, SERVER_KEY, patch);
      await recordAudit(tx, actor, { action: "server.configured", ...change });
    });
    bus.emit("changed", "settings");
  },
});
