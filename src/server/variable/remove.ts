import { z } from "zod";
import { UserError } from "@/core/errors";
import { variableSchema } from "@/protocol/inputs";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { describeVariableChange } from "./describe";

export const removeVariable = defineOperation({
  permission: "project:configure",
  input: z.object({ projectId: z.string(), name: variableSchema.shape.name }),
  async run({ db, vault, bus, actor }, { projectId, name }) {
    await db.$transaction(async (tx) => {
      const before = await tx.variable.findFirst({ where: { projectId, name } });
      const { count } = await tx.variable.deleteMany({ where: { projectId, name } });
      if (count === 0) throw new UserError("not_found", `The project has no variable ${name}.`);
      await recordAudit(tx, actor, {
        action: "variable.removed",
        summary: `Deleted the variable ${name}`,
        projectId,
        data: describeVariableChange(vault, name, before, null),
      });
    });
    bus.emit("changed", "settings");
  },
});
