import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { findRepository } from "../../git/repository";
import { stdout } from "../../output/terminal";
import type { TemplateFlags } from "../../program/prd-commands";
import { findProject } from "../../project/find";
import { readTextFile } from "../../read-file";
import { loadPrds } from "../../run/prds";

export default async function render(
  storyId: string | undefined,
  flags: TemplateFlags & { prd?: string; file?: string },
) {
  const text = flags.file && readTextFile(flags.file);
  const root = (await findRepository())?.root ?? process.cwd();
  const [{ file }] = await loadPrds(root, flags.prd ? [flags.prd] : []);
  const { api } = await connect();
  const projectId = flags.server ? undefined : await findProject(api, flags);
  const { prompt, problem } = await api.template.preview.mutate({ projectId, text, file, storyId });
  if (prompt === null) throw badInput(problem);
  stdout.line(prompt.trimEnd());
  return EXIT.ok;
}
