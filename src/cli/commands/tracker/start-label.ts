import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { stderr, stdout } from "../../output/terminal";
import type { ProjectFlags } from "../../program/prd-commands";
import { chooseProject } from "../../project/find";

export default async function startLabel(
  label: string | undefined,
  flags: ProjectFlags & { off?: boolean; json?: boolean },
) {
  if (label !== undefined && flags.off) throw badInput("Give a label or --off, not both.");
  const { api } = await connect();
  const { id: projectId } = await chooseProject(api, flags.project);
  const state =
    label !== undefined || flags.off
      ? await api.tracker.setStartLabel.mutate({ projectId, label: label ?? null })
      : await api.tracker.checkStartLabel.mutate({ projectId });
  if (flags.json) stdout.json({ startLabel: state });
  else
    stdout.line(
      state ? `The label "${state.label}" starts a run of its issue, as ${state.startsAs}.` : "No label starts runs.",
    );
  if (state?.trouble) stderr.line(state.trouble);
  return EXIT.ok;
}
