import { mutation, query, router } from "../trpc/procedures";
import { dismissRun } from "./dismiss";
import { getOverview } from "./overview";
import { getRecent } from "./recent";
import { markVisit } from "./visit";

export const homeRouter = router({
  overview: query(getOverview),
  recent: query(getRecent),
  visit: mutation(markVisit),
  dismiss: mutation(dismissRun),
});
