import type { Platform } from "../services";
import { cacheCosts } from "./projects";
import { cacheWork } from "./work";

export function cacheInsights(platform: Platform) {
  const [work, costs] = [cacheWork(platform), cacheCosts(platform)];
  return { work, costs, forget: (projectId: string) => Promise.all([work.forget(projectId), costs.forget(projectId)]) };
}

export type Insights = ReturnType<typeof cacheInsights>;
