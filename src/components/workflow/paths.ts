import { withQuery } from "@/core/page-paths";

export const workflowPath = (project: string | undefined, name?: string) => withQuery("/workflows", { project, name });
export const newWorkflowPath = (project: string | undefined) => withQuery("/workflows", { project, new: "1" });
