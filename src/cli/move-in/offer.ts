import type { Api } from "../connection/api";
import { canAsk, confirm } from "../output/ask";
import { stderr } from "../output/terminal";
import { takeoverLines, unusedLines } from "./lines";
import { readCheckout } from "./sources";

/** Before the first run in a repository that another Ralph tool has been used in. */
export async function offerToMoveIn(api: Api, projectId: string, root: string, base: string): Promise<void> {
  if (!(await api.moveIn.isOpen.query({ projectId }))) return;
  const checkout = { ...(await readCheckout(root)).recording, base };
  const view = await api.moveIn.offer.query({ projectId, checkout });
  if (!view?.tools.length) return;
  if (!canAsk()) {
    const advice = "`ralph-fleet import` shows what can be taken over.";
    return stderr.line(["yellow", "note: "], `This repository has files of ${view.tools.join(", ")}. ${advice}`);
  }
  stderr.lines(takeoverLines("This repository", view));
  if (!(await confirm("Take this over first?"))) return api.moveIn.decline.mutate({ projectId });
  const { failures } = await api.moveIn.accept.mutate({ projectId, checkout, digest: view.digest });
  if (failures.length > 0) stderr.lines([["This could not be taken over:"], ...unusedLines(failures)]);
}
