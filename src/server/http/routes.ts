import { gitRoutes } from "../hub/git-routes";
import { workerHttpRoutes } from "../worker/routes";
import type { Route } from "./route";

export const routes: Route[] = [...workerHttpRoutes, ...gitRoutes];
