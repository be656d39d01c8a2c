import { type QueryFilters, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { coalesce } from "@/lib/coalesce";
import { rememberRun } from "@/lib/latest-runs";
import { useOnConnect, useSocketEvent } from "@/lib/socket";
import { useTRPC } from "@/lib/trpc";

/** Figures in a run's row come straight from the socket. A list is fetched again only when its members may differ. */
export function useLiveQueries(): void {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const [refresh] = useState(() => {
    async function refetch(filters: QueryFilters) {
      // A fetch that is under way may predate the change. It is shown first, so that a page never waits twice.
      await queryClient.refetchQueries({ ...filters, fetchStatus: "fetching" }, { cancelRefetch: false });
      await queryClient.invalidateQueries(filters);
    }
    const every = (pauseMs: number, ...filters: QueryFilters[]) =>
      coalesce(() => Promise.all(filters.map(refetch)), pauseMs);
    return {
      home: every(750, trpc.home.pathFilter()),
      runs: every(1000, trpc.run.list.pathFilter(), trpc.insights.projects.pathFilter(), trpc.prd.list.pathFilter()),
      results: every(5000, trpc.insights.summary.pathFilter(), trpc.learning.pathFilter()),
      projects: every(
        250,
        trpc.tracker.startLabel.pathFilter(),
        trpc.project.pathFilter(),
        trpc.insights.projects.pathFilter(),
        trpc.learning.pathFilter(),
      ),
      pulls: every(500, trpc.forge.pathFilter(), trpc.delivery.list.pathFilter()),
      triggers: every(250, trpc.trigger.pathFilter()),
      deliveries: every(500, trpc.delivery.pathFilter(), trpc.notify.pathFilter(), trpc.trigger.pathFilter()),
      prds: every(500, trpc.prd.get.pathFilter(), trpc.prd.list.pathFilter(), trpc.prd.versions.pathFilter()),
      settings: every(
        250,
        trpc.workflow.list.pathFilter(),
        trpc.workflow.get.pathFilter(),
        trpc.settings.pathFilter(),
        trpc.template.get.pathFilter(),
        trpc.variable.pathFilter(),
        trpc.retention.pathFilter(),
      ),
      people: every(
        250,
        trpc.people.pathFilter(),
        trpc.member.pathFilter(),
        trpc.sso.pathFilter(),
        trpc.token.pathFilter(),
        trpc.account.security.pathFilter(),
      ),
      agents: every(250, trpc.profile.pathFilter(), trpc.credential.pathFilter(), trpc.money.pathFilter()),
      money: every(2000, trpc.money.budget.pathFilter()),
      workers: every(250, trpc.worker.pathFilter(), trpc.workerToken.pathFilter()),
    };
  });

  useSocketEvent("run:changed", ({ run, stories, activity }) => {
    const statusChanged = rememberRun(run)?.status !== run.status;
    if (statusChanged) refresh.runs();
    if (stories.length > 0) refresh.money();
    if (statusChanged || stories.length > 0) refresh.prds();
    if (statusChanged || stories.length > 0 || activity.length > 0) refresh.home();
    if (statusChanged || stories.some(({ status }) => status === "done")) refresh.results();
  });
  useSocketEvent("changed", (topic) => {
    // Reset, as a page keeps its data when a fetch fails, and that data may no longer be theirs to see.
    if (topic === "access-lost") return void queryClient.resetQueries();
    if (topic === "access") return void queryClient.invalidateQueries();
    refresh[topic]();
    if (topic === "settings" || topic === "workers") refresh.agents();
    if (topic === "projects") refresh.home();
  });
  useOnConnect(() => {
    void queryClient.invalidateQueries(trpc.account.me.pathFilter(), { cancelRefetch: false });
    for (const fetchAgain of Object.values(refresh)) fetchAgain();
  });
}
