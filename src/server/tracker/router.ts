import { mutation, query, router } from "../trpc/procedures";
import { checkStartLabel, getStartLabel, setStartLabel } from "./label/operations";
import { listTrackers } from "./list";
import { refreshRun } from "./refresh";

export const trackerRouter = router({
  list: query(listTrackers),
  refresh: mutation(refreshRun),
  startLabel: query(getStartLabel),
  setStartLabel: mutation(setStartLabel),
  checkStartLabel: mutation(checkStartLabel),
});
