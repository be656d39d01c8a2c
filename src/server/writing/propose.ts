import type { WritingTask } from "@/core/conversation/types";
import { type Proposal, proposeParallel, proposePrd, proposeSplit } from "@/core/writing/proposal";
import type { Database } from "../database/client";
import { findPrd, readDocument } from "../prd/document";

/** Reads a draft against the PRD as it is now. Throws a UserError that the agent can act on. */
export async function propose(db: Database, task: WritingTask, draft: string) {
  if (task.kind === "prd") return { proposal: proposePrd(draft), document: null };
  const document = await readDocument(db, await findPrd(db, task.prdId));
  const proposal: Proposal =
    task.kind === "split" ? proposeSplit(document, task.storyId, draft) : proposeParallel(document, draft);
  return { proposal, document };
}
