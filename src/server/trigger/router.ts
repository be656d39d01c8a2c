import { mutation, query, router } from "../trpc/procedures";
import { fireTrigger, listTriggers, pauseTrigger, removeTrigger } from "./manage";
import { saveTrigger } from "./save";

export const triggerRouter = router({
  list: query(listTriggers),
  save: mutation(saveTrigger),
  pause: mutation(pauseTrigger),
  fire: mutation(fireTrigger),
  remove: mutation(removeTrigger),
});
