import { listSecretFiles } from "../secret-file/list";
import { removeSecretFile } from "../secret-file/remove";
import { setSecretFile } from "../secret-file/set";
import { mutation, query, router } from "../trpc/procedures";
import { addProject } from "./add";
import { archiveProject } from "./archive";
import { findMissingContent, listNewLfsObjects } from "./content";
import { deleteProject } from "./delete";
import { describeShell } from "./describe-shell";
import { ensureProject } from "./ensure";
import { findPrds } from "./find-prds";
import { getTest } from "./get-test";
import { getProject, listProjects } from "./read";
import { renameProject } from "./rename";
import { setCredential } from "./set-credential";
import { setSource } from "./set-source";
import { startTest } from "./start-test";

export const projectRouter = router({
  list: query(listProjects),
  get: query(getProject),
  add: mutation(addProject),
  rename: mutation(renameProject),
  archive: mutation(archiveProject),
  delete: mutation(deleteProject),
  ensure: mutation(ensureProject),
  findPrds: mutation(findPrds),
  setSource: mutation(setSource),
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
