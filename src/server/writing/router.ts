import { mutation, query, router } from "../trpc/procedures";
import { acceptDraft } from "./accept";
import { discardChat } from "./discard";
import { getDraft } from "./get";
import { listChats } from "./list";
import { prepareChat } from "./prepare";
import { startPrdChat, startProposal } from "./start";

export const writingRouter = router({
  list: query(listChats),
  prepare: query(prepareChat),
  draft: query(getDraft),
  start: mutation(startPrdChat),
  propose: mutation(startProposal),
  discard: mutation(discardChat),
  accept: mutation(acceptDraft),
});
