import { mutation, query, router } from "../trpc/procedures";
import { addProject } from "./add";
import { ensureProject } from "./ensure";
import { findPrds } from "./find-prds";
import { getPrd, getProject, listPrds, listProjects } from "./read";

export const projectRouter = router({
  list: query(listProjects),
  get: query(getProject),
  prds: query(listPrds),
  prd: query(getPrd),
  add: mutation(addProject),
  ensure: mutation(ensureProject),
  findPrds: mutation(findPrds),
});
