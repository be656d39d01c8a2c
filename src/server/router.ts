import { accountRouter } from "./account/router";
import { diffRouter } from "./diff/router";
import { evidenceRouter } from "./evidence/router";
import { logRouter } from "./log/router";
import { projectRouter } from "./project/router";
import { runRouter } from "./run/router";
import { storyRouter } from "./story/router";
import { systemRouter } from "./system/router";
import { transcriptRouter } from "./transcript/router";
import { query, router } from "./trpc/procedures";
import { listWorkers } from "./worker/list";

export const appRouter = router({
  account: accountRouter,
  diff: diffRouter,
  evidence: evidenceRouter,
  log: logRouter,
  project: projectRouter,
  run: runRouter,
  story: storyRouter,
  system: systemRouter,
  transcript: transcriptRouter,
  worker: router({ list: query(listWorkers) }),
});

export type AppRouter = typeof appRouter;
