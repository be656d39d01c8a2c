import type { IncomingMessage, ServerResponse } from "node:http";
import type { Permission } from "../auth/actor";
import { authorizeSubjects } from "../auth/subject";
import type { Context } from "../operation";

/** An HTTP endpoint beside tRPC, for streams. It runs only for a caller that has the access it names. */
export interface Route {
  method: "GET" | "POST" | "PUT";
  /** Matched against the path without its query. Its groups become `params`. */
  path: RegExp;
  access: "worker" | Permission;
  handle(context: Context, request: IncomingMessage, response: ServerResponse, params: string[]): Promise<void>;
}

/** The start of a path says whose project a route is about. */
const SUBJECT_PATHS = [
  { field: "projectId", start: /^\/git\/([^/]+)\.git\// },
  { field: "projectId", start: /^\/api\/projects\/([^/]+)/ },
  { field: "run", start: /^\/api\/runs\/([^/]+)/ },
  { field: "jobId", start: /^\/api\/jobs\/([^/]+)/ },
  { field: "prdId", start: /^\/api\/prds\/([^/]+)/ },
];

/** Gives the route's params, with a run's name replaced by its id. */
export async function authorizeRoute(context: Context, route: Route, path: string): Promise<string[]> {
  const params = route.path.exec(path)?.slice(1) ?? [];
  if (route.access === "worker") return params;
  const subject = SUBJECT_PATHS.find(({ start }) => start.test(path));
  const name = subject?.start.exec(path)?.[1];
  const [id] = Object.values(await authorizeSubjects(context, route.access, subject ? { [subject.field]: name } : {}));
  return id !== undefined && params[0] === name ? [id, ...params.slice(1)] : params;
}
