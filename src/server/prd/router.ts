import { mutation, query, router } from "../trpc/procedures";
import { editPrd, updateRun } from "./edit";
import { exportPrd } from "./export";
import { getPrd } from "./get";
import { importPrd } from "./import";
import { listPrds } from "./list";
import { previewImport } from "./preview";
import { removePrd } from "./remove";
import { getVersion, listVersions } from "./versions";

export const prdRouter = router({
  list: query(listPrds),
  get: query(getPrd),
  versions: query(listVersions),
  version: query(getVersion),
  export: query(exportPrd),
  preview: mutation(previewImport),
  import: mutation(importPrd),
  edit: mutation(editPrd),
  updateRun: mutation(updateRun),
  remove: mutation(removePrd),
});
