import { mutation, query, router } from "../trpc/procedures";
import { listVariables } from "./list";
import { removeVariable } from "./remove";
import { setVariable } from "./set";

export const variableRouter = router({
  list: query(listVariables),
  set: mutation(setVariable),
  remove: mutation(removeVariable),
});
