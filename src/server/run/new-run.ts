import { randomBytes } from "node:crypto";
import type { RunState } from "@/core/engine/state";
import type { SettingSources } from "@/core/settings";
import type { TrialInput } from "@/protocol/inputs";
import { runColumns, toJson } from "../engine/rows";
import type { Context } from "../operation";
import { authorizeRunSecrets } from "../settings/authorize-run";

export const newRunId = () => randomBytes(6).toString("hex");

interface NewRun {
  state: RunState;
  sources: SettingSources;
  name: string;
  branch: string;
  notices: string[];
}

export function newRunRow(
  { actor, vault }: Context,
  { state, sources, ...rest }: NewRun,
  input: Pick<TrialInput, "projectId" | "variables" | "files" | "fromEnvironment">,
) {
  authorizeRunSecrets(actor, input.projectId, input);
  return {
    ...runColumns(state),
    ...rest,
    id: state.id,
    projectId: input.projectId,
    baseCommit: state.head,
    settingSources: toJson({
      ...sources,
      ...Object.fromEntries((input.fromEnvironment ?? []).map((name) => [name, "environment"])),
    }),
    workflow: toJson(state.workflow),
    sealedVariables: vault.seal(JSON.stringify(input.variables)),
    sealedFiles: input.files.length > 0 ? vault.seal(JSON.stringify(input.files)) : null,
    startedById: actor.id,
    startedByName: actor.name,
  };
}
