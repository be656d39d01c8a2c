import { accountRouter } from "./account/router";
import { logRouter } from "./log/router";
import { projectRouter } from "./project/router";
import { runRouter } from "./run/router";
import { storyRouter } from "./story/router";
import { systemRouter } from "./system/router";
import { query, router } from "./trpc/procedures";
import { listWorkers } from "./worker/list";

export const appRouter = router({
  account: accountRouter,
  log: logRouter,
  project: projectRouter,
  run: runRouter,
  story: storyRouter,
  system: systemRouter,
  worker: router({ list: query(listWorkers) }),
});

export type AppRouter = typeof appRouter;
