/** Browsers resolve "." and ".." in a path, even when encoded, so such a key gets a tilde in front. */
const DOT_SEGMENT = /^~*\.{1,2}$/;

/** Empty values are left out. */
export function withQuery(path: string, values: Record<string, string | undefined>): string {
  const query = new URLSearchParams(Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return String(query) ? `${path}?${query}` : path;
}

export function projectPath(projectId: string, tab?: string): string {
  return withQuery(`/projects/${projectId}`, { tab });
}

export function newRunPath(choice: { project?: string; prd?: string; path?: string; workflow?: string }): string {
  return withQuery("/new", choice);
}

export function runPath(runId: string): string {
  return `/runs/${runId}`;
}

export function storyPath(runId: string, key: string): string {
  return `${runPath(runId)}/stories/${DOT_SEGMENT.test(key) ? "~" : ""}${encodeURIComponent(key)}`;
}

export function storyKeyOf(segment: string): string {
  const key = decodeURIComponent(segment);
  return DOT_SEGMENT.test(key) ? key.slice(1) : key;
}

/** `line` counts from 0, as the log does; the address counts from 1, as people do. */
export function jobPath(runId: string, jobId: string, line?: number): string {
  return `${runPath(runId)}/jobs/${jobId}${line === undefined ? "" : `?line=${line + 1}`}`;
}

/** The page of a story or, without one, of the run. */
export function subjectPath(runId: string, storyKey: string | null): string {
  return storyKey === null ? runPath(runId) : storyPath(runId, storyKey);
}

/** With a run, the edits that are made there go to that run even if it has ended. */
export function prdPath(prdId: string, runId?: string): string {
  return withQuery(`/prds/${prdId}`, { run: runId });
}

export function chatPath(runId: string): string {
  return `/chats/${runId}`;
}

export function auditExportPath(format: string, filter: Record<string, string | undefined>): string {
  return withQuery(`/api/audit.${format}`, filter);
}
