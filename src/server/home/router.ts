import { mutation, query, router } from "../trpc/procedures";
import { dismissRun } from "./dismiss";
import { getOverview } from "./overview";
import { getRecent } from "./recent";
import { markVisit } from "./visit";
import { listWaiting } from "./waiting";

export const homeRouter = router({
  overview: query(getOverview),
  waiting: query(listWaiting),
  recent: query(getRecent),
  visit: mutation(markVisit),
  dismiss: mutation(dismissRun),
});
