import { z } from "zod";
import { UserError } from "@/core/errors";
import { type Credential, fits, mayUse } from "@/core/profiles/profile";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { profileFields, profileSchema } from "./fields";
import { findOwned, requireRoom } from "./owned";

type Fields = z.output<typeof profileSchema>;

function findFlaw(fields: Fields, usable: Credential[]): string | null {
  const isCommand = fields.agent === "command";
  if (isCommand && fields.command === null) return "A custom command's profile needs the command.";
  if (!isCommand && (fields.command !== null || fields.promptVia !== null))
    return "Only a custom command has a command, and a way to get its prompt.";
  if (fields.credentialId === null) return null;
  const credential = usable.find(({ id }) => id === fields.credentialId);
  if (!credential) return "There is no such credential among your own and the shared ones.";
  if (!fits(credential, fields)) {
    const models = credential.provider ? ` with models named ${credential.provider}/MODEL` : "";
    return `"${credential.name}" signs only ${credential.agent} in${models}.`;
  }
  return fields.isShared && !credential.isShared
    ? `Nobody else could use this profile while "${credential.name}" is private. Share that first, or name no credential.`
    : null;
}

/** With an id it replaces that profile, from the next iteration of each run that uses it. */
export const saveProfile = defineOperation({
  permission: "account:manage",
  input: profileSchema.extend({ id: z.string().optional() }),
  async run(context, { id, ...fields }) {
    const {
      actor,
      accounting: { catalog },
    } = context;
    const ownerId = await catalog.personOf(actor);
    return catalog.change(async (tx) => {
      const before = id === undefined ? null : await findOwned(context, catalog.profiles, id, "change");
      const flaw = findFlaw(
        fields,
        catalog.credentials.filter((credential) => mayUse(credential, ownerId)),
      );
      if (flaw) throw new UserError("bad_input", flaw);
      requireRoom(catalog.profiles, { ...fields, ownerId }, id);
      await recordAudit(tx, actor, {
        action: before ? "profile.changed" : "profile.added",
        summary: `${before ? "Changed" : "Added"} the profile ${fields.name}`,
        data: { before: before && profileFields(before), after: fields },
      });
      const select = { id: true };
      return before
        ? tx.profile.update({ where: { id }, data: fields, select })
        : tx.profile.create({ data: { ...fields, ownerId: actor.id }, select });
    });
  },
});
