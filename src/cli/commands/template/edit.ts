import { connect } from "../../connection/connect";
import { editText } from "../../editor";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { stdout } from "../../output/terminal";
import type { TemplateFlags } from "../../program/prd-commands";
import { findOrAddProject } from "../../project/find-or-add";
import { readTextFile } from "../../read-file";

export default async function edit(flags: TemplateFlags & { file?: string; reset?: boolean }) {
  if (flags.reset && flags.file) throw badInput("Use either --reset or --file.");
  const given = flags.reset ? null : flags.file && readTextFile(flags.file);
  const server = await connect();
  const { api } = server;
  const projectId = flags.server ? undefined : await findOrAddProject(server, flags);
  const { text: base } = await api.template.get.query({ projectId });
  async function save(text: string | null) {
    // A background server may have left by the time the editor closes.
    const { template } = (await connect()).api;
    await (projectId
      ? template.saveForProject.mutate({ projectId, text, base })
      : template.saveForServer.mutate({ text, base }));
    stdout.line(
      `${text === null ? "Reset" : "Saved"} the ${projectId ? "project" : "server"}'s template, for runs that start from now on.`,
    );
  }
  if (given !== undefined) await save(given);
  else if (!(await editText("prompt.hbs", base, save))) stdout.line("Nothing was changed.");
  return EXIT.ok;
}
