import { auditExportRoute } from "../audit/export-route";
import { backupRoute } from "../backup/route";
import { bundleRoute } from "../diff/bundle-route";
import { evidenceFileRoute } from "../evidence/file-route";
import { contentRoutes } from "../hub/content-routes";
import { gitRoutes } from "../hub/git-routes";
import { metricsRoute } from "../monitoring/metrics-route";
import { mcpRoutes } from "../rest/mcp-routes";
import { restRoutes } from "../rest/routes";
import { logDownloadRoute } from "../transcript/download-route";
import { workerHttpRoutes } from "../worker/routes";
import type { Route } from "./route";

export const routes: Route[] = [
  ...workerHttpRoutes,
  ...gitRoutes,
  ...restRoutes,
  ...mcpRoutes,
  ...contentRoutes,
  auditExportRoute,
  backupRoute,
  bundleRoute,
  metricsRoute,
  evidenceFileRoute,
  logDownloadRoute,
];
