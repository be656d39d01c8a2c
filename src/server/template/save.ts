import { z } from "zod";
import { UserError } from "@/core/errors";
import { promptTemplateSchema } from "@/core/prompt/settings";
import { KeyedLock } from "../keyed-lock";
import { type Context, defineOperation } from "../operation";
import { changeProjectSettings } from "../settings/change-project";
import { changeServerSettings } from "../settings/change-server";
import { readTemplate } from "./get";

const lock = new KeyedLock();

const saveSchema = z.object({
  /** Null: the inherited one. */
  text: promptTemplateSchema.nullable(),
  /** The template that the person began from. It is saved only if that is still the one. */
  base: z.string().optional(),
});

function save(context: Context, { text, base, projectId }: z.output<typeof saveSchema> & { projectId?: string }) {
  return lock.run(projectId ?? "", async () => {
    if (base !== undefined && base !== (await readTemplate(context, projectId)).text) {
      throw new UserError(
        "conflict",
        "Someone else has changed the template since you opened it, so nothing was saved.",
      );
    }
    const patch = text === null ? { unset: ["promptTemplate" as const] } : { set: { promptTemplate: text } };
    await (projectId === undefined
      ? changeServerSettings(context, patch)
      : changeProjectSettings(context, { ...patch, projectId }));
  });
}

export const saveServerTemplate = defineOperation({ permission: "server:configure", input: saveSchema, run: save });

export const saveProjectTemplate = defineOperation({
  permission: "project:configure",
  input: saveSchema.extend({ projectId: z.string() }),
  run: save,
});
