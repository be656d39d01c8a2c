import { isPersonalSetting } from "@/core/config/personal";
import { entriesOf } from "@/core/config/spelling";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { personalKey } from "../run/setting-layers";
import { patchSchema } from "./patch";
import { patchStoredLayer } from "./stored-layer";

/** A person's own defaults, for the runs that they start in any project. */
export const changeOwnSettings = defineOperation({
  permission: "account:manage",
  input: patchSchema,
  async run({ db, bus, actor }, patch) {
    const [refused] = entriesOf(patch.set).find(([name]) => !isPersonalSetting(name)) ?? [];
    if (refused) throw new UserError("bad_input", `Only a project or the server can set ${refused}, not a person.`);
    await db.$transaction(async (tx) => {
      const change = await patchStoredLayer(tx, personalKey(actor), patch);
      await recordAudit(tx, actor, { action: "account.configured", ...change });
    });
    bus.emit("changed", "settings");
  },
});
