import { UserError } from "@/core/errors";
import { visibleProjectIds } from "../auth/actor";
import type { Route } from "../http/route";

export const metricsRoute: Route = {
  method: "GET",
  path: /^\/api\/metrics$/,
  // So that a scraper needs no token that could change anything.
  access: "read",
  async handle({ actor, metrics }, _request, response) {
    if (visibleProjectIds(actor))
      throw new UserError("forbidden", "Metrics cover every project, so they are for admins.");
    const text = await metrics.metrics();
    response.setHeader("content-type", metrics.contentType).end(text);
  },
};
