import { dehydrate, QueryClient } from "@tanstack/react-query";
import { createTRPCOptionsProxy } from "@trpc/tanstack-react-query";
import { headers } from "next/headers";
import { pickJob, pickShown, pickWatched } from "@/components/run/pick-output";
import { lastLinesOf, withinPreloadLimit } from "@/components/transcript/preloaded-lines";
import type { AppRouter } from "@/server/router";

/** What a run's own page shows first. On a slow network its scripts come seconds after its HTML. */
export async function preloadRun(run: string) {
  const queryClient = new QueryClient();
  const request = globalThis.pageRequests?.get((await headers()).get("x-nonce") ?? "");
  if (!request || !/^\/runs\/[^/]+$/.test(request.url.pathname)) return undefined;
  const { searchParams } = request.url;
  const trpc = createTRPCOptionsProxy<AppRouter>({ client: request.api, queryClient });
  try {
    const detail = await queryClient.fetchQuery(trpc.run.get.queryOptions({ run }));
    const story = pickShown(searchParams, pickWatched(detail, null));
    const jobs = story
      ? (await queryClient.fetchQuery(trpc.evidence.story.queryOptions({ run: detail.run.id, story }))).jobs
      : await queryClient.fetchQuery(trpc.evidence.base.queryOptions({ run: detail.run.id }));
    const job = pickJob(searchParams, jobs);
    if (job) {
      const input = lastLinesOf(job.id);
      const page = await request.api.log.lines.query(input);
      queryClient.setQueryData(trpc.log.lines.queryKey(input), withinPreloadLimit(page));
    }
  } catch {
    // The browser asks for what is missing, and shows the error if it gets one too.
  }
  return dehydrate(queryClient);
}
