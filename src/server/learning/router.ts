import { mutation, query, router } from "../trpc/procedures";
import { addLearning } from "./add";
import { editLearning } from "./edit";
import { listLearnings } from "./list";
import { removeLearning } from "./remove";

export const learningRouter = router({
  list: query(listLearnings),
  add: mutation(addLearning),
  edit: mutation(editLearning),
  remove: mutation(removeLearning),
});
