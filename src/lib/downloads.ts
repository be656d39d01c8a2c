export const downloads = {
  bundle: (runId: string) => `/api/runs/${runId}/bundle`,
  log: (jobId: string) => `/api/jobs/${jobId}/log`,
  evidence: (jobId: string, index: number) => `/api/jobs/${jobId}/evidence/${index}`,
};
