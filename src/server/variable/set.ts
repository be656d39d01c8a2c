import { z } from "zod";
import { isModelCredential } from "@/core/agents";
import { variableSchema } from "@/protocol/inputs";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { describeVariableChange } from "./describe";

export const setVariable = defineOperation({
  permission: "project:configure",
  input: variableSchema.extend({ projectId: z.string() }),
  async run({ db, vault, bus, actor }, { projectId, name, value, ...input }) {
    await findProject(db, projectId);
    const isSecret = input.isSecret || isModelCredential(name);
    // A line break that came along with a pasted key would make it a wrong key.
    const stored = { isSecret, sealed: vault.seal(isModelCredential(name) ? value.trim() : value) };
    await db.$transaction(async (tx) => {
      const before = await tx.variable.findFirst({ where: { projectId, name } });
      await tx.variable.upsert({
        where: { projectId_name: { projectId, name } },
        create: { projectId, name, ...stored },
        update: stored,
      });
      await recordAudit(tx, actor, {
        action: "variable.set",
        summary: `Set the ${isSecret ? "secret" : "variable"} ${name}`,
        projectId,
        data: describeVariableChange(vault, name, before, stored),
      });
    });
    bus.emit("changed", "settings");
  },
});
