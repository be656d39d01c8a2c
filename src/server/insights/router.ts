import { query, router } from "../trpc/procedures";
import { getProjectFigures } from "./projects";
import { getSummary } from "./summary";

export const insightsRouter = router({
  summary: query(getSummary),
  projects: query(getProjectFigures),
});
