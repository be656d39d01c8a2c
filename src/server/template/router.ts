import { mutation, query, router } from "../trpc/procedures";
import { getTemplate } from "./get";
import { listTemplateVariables, previewTemplate } from "./preview";
import { saveProjectTemplate, saveServerTemplate } from "./save";

export const templateRouter = router({
  get: query(getTemplate),
  variables: query(listTemplateVariables),
  preview: mutation(previewTemplate),
  saveForServer: mutation(saveServerTemplate),
  saveForProject: mutation(saveProjectTemplate),
});
