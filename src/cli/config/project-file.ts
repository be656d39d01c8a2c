import { withItsPrompt } from "@/core/config/project-file";
import { PROJECT_FILE } from "@/core/config/project-file-name";
import { entriesOf, isSensitive, showBriefly, showWhole, spelledName } from "@/core/config/spelling";
import { listSome } from "@/core/text";
import type { Api } from "../connection/api";
import { badInput } from "../failures";
import { canAsk, confirm } from "../output/ask";
import { type Part, stderr } from "../output/terminal";
import { readInside } from "../read-inside";

/** The checkout's project file beside the one that was accepted. */
export async function compareFile(api: Api, projectId: string, root: string) {
  const text = await withItsPrompt(readInside(root, PROJECT_FILE) ?? "", async (path) => readInside(root, path));
  const { set, unset, current, ...standing } = await api.settings.compareFile.query({ projectId, text });
  const changes = [...entriesOf(set), ...unset.map((name) => [name, undefined] as const)];
  const lines = changes.map(([name, value]): Part[] => [
    `  ${spelledName(name)}: `,
    ["dim", current[name] === undefined ? "" : `${showBriefly(name, current[name])} -> `],
    [isSensitive(name) ? "yellow" : "bold", value === undefined ? "(inherited again)" : showWhole(name, value)],
  ]);
  const names = changes.map(([name]) => spelledName(name));
  return { ...standing, names, lines, accept: () => api.settings.acceptFile.mutate({ projectId, text }) };
}

export function unacceptedNotice(names: string[]): string {
  const advice = "A maintainer can review and accept that with `ralph-fleet config accept`.";
  return `${PROJECT_FILE} has changes that nobody has accepted, which do not apply: ${listSome(names)}. ${advice}`;
}

/** Before a run. The file may have come with any commit, an agent's too, so only a person's yes makes it count. */
export async function settleProjectFile(api: Api, projectId: string, root: string): Promise<void> {
  const { names, lines, mayAccept, isUnconfigured, accept } = await compareFile(api, projectId, root);
  if (names.length === 0) return;
  if (mayAccept && canAsk()) {
    stderr.lines([[`${PROJECT_FILE} would change the project's settings:`], ...lines]);
    if (await confirm("Accept this?")) {
      await accept();
      if (names.includes("prdPath")) throw badInput("Accepted. It names another PRD, so give the command again.");
      return;
    }
  } else if (isUnconfigured) {
    // With the defaults, the run would have neither the agent nor the limits that the file names.
    throw badInput(`Nobody has accepted ${PROJECT_FILE} yet. Review and accept it with \`ralph-fleet config accept\`.`);
  }
  stderr.line(["yellow", "note: "], unacceptedNotice(names));
}
