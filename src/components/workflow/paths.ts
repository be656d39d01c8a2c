function withQuery(path: string, values: Record<string, string | undefined>): string {
  const query = new URLSearchParams(Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return query.size > 0 ? `${path}?${query}` : path;
}

export const workflowPath = (project: string | undefined, name?: string) => withQuery("/workflows", { project, name });
export const newWorkflowPath = (project: string | undefined) => withQuery("/workflows", { project, new: "1" });
export const runWorkflowPath = (project: string | undefined, workflow: string) =>
  withQuery("/new", { project, workflow });
