import { mutation, query, router } from "../trpc/procedures";
import { getWorkflow, listWorkflows } from "./catalogue";
import { applyChecklists, setStep } from "./controls";
import { getRunDocument, getRunWorkflow, listRunDocuments, listRunEvents } from "./of-run";
import { checkWorkflow, removeWorkflow, saveWorkflow } from "./save";

export const workflowRouter = router({
  list: query(listWorkflows),
  get: query(getWorkflow),
  // It changes nothing, but a workflow's text is too long for an address.
  check: mutation(checkWorkflow),
  save: mutation(saveWorkflow),
  remove: mutation(removeWorkflow),
  ofRun: query(getRunWorkflow),
  events: query(listRunEvents),
  documents: query(listRunDocuments),
  document: query(getRunDocument),
  setStep: mutation(setStep),
  applyChecklists: mutation(applyChecklists),
});
