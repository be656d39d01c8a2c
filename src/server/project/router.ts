import { listSecretFiles } from "../secret-file/list";
import { removeSecretFile } from "../secret-file/remove";
import { setSecretFile } from "../secret-file/set";
import { mutation, query, router } from "../trpc/procedures";
import { addProject } from "./add";
import { findMissingContent, listNewLfsObjects } from "./content";
import { describeShell } from "./describe-shell";
import { ensureProject } from "./ensure";
import { findPrds } from "./find-prds";
import { getTest } from "./get-test";
import { getProject, listProjects } from "./read";
import { setCredential } from "./set-credential";
import { startTest } from "./start-test";

export const projectRouter = router({
  list: query(listProjects),
  get: query(getProject),
  add: mutation(addProject),
  ensure: mutation(ensureProject),
  findPrds: mutation(findPrds),
  setCredential: mutation(setCredential),
  files: query(listSecretFiles),
  setFile: mutation(setSecretFile),
  removeFile: mutation(removeSecretFile),
  missingContent: query(findMissingContent),
  newLfsObjects: query(listNewLfsObjects),
  startTest: mutation(startTest),
  test: query(getTest),
  shell: mutation(describeShell),
});
