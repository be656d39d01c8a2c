import { getPullRequest, refreshPullRequest } from "../pull-request/operations";
import { mutation, query, router } from "../trpc/procedures";
import { connectForge } from "./connect";
import { disconnectForge, getForge, renewWebhookSecret } from "./manage";

export const forgeRouter = router({
  get: query(getForge),
  connect: mutation(connectForge),
  disconnect: mutation(disconnectForge),
  renewSecret: mutation(renewWebhookSecret),
  pullRequest: query(getPullRequest),
  refresh: mutation(refreshPullRequest),
});
