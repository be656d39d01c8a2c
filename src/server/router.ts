import { accountRouter } from "./account/router";
import { auditRouter } from "./audit/router";
import { conversationRouter } from "./conversation/router";
import { credentialRouter } from "./credential/router";
import { diffRouter } from "./diff/router";
import { evidenceRouter } from "./evidence/router";
import { forgeRouter } from "./forge/router";
import { homeRouter } from "./home/router";
import { insightsRouter } from "./insights/router";
import { learningRouter } from "./learning/router";
import { logRouter } from "./log/router";
import { memberRouter } from "./member/router";
import { moneyRouter } from "./money/router";
import { moveInRouter } from "./move-in/router";
import { networkRouter } from "./network/router";
import { notifyRouter } from "./notify/router";
import { deliveryRouter } from "./outbox/log";
import { peopleRouter } from "./people/router";
import { prdRouter } from "./prd/router";
import { previewRun } from "./preview/run";
import { profileRouter } from "./profile/router";
import { projectRouter } from "./project/router";
import { pushRouter } from "./push/router";
import { retentionRouter } from "./retention/router";
import { runRouter } from "./run/router";
import { sampleRouter } from "./sample/router";
import { settingsRouter } from "./settings/router";
import { ssoRouter } from "./sso/router";
import { steeringRouter } from "./steering/router";
import { storyRouter } from "./story/router";
import { systemRouter } from "./system/router";
import { templateRouter } from "./template/router";
import { tokenRouter } from "./token/router";
import { trackerRouter } from "./tracker/router";
import { transcriptRouter } from "./transcript/router";
import { triggerRouter } from "./trigger/router";
import { mutation, router } from "./trpc/procedures";
import { variableRouter } from "./variable/router";
import { workerRouter } from "./worker/router";
import { workerTokenRouter } from "./worker-token/router";
import { workflowRouter } from "./workflow/router";
import { writingRouter } from "./writing/router";

export const appRouter = router({
  account: accountRouter,
  conversation: conversationRouter,
  audit: auditRouter,
  credential: credentialRouter,
  delivery: deliveryRouter,
  diff: diffRouter,
  evidence: evidenceRouter,
  forge: forgeRouter,
  home: homeRouter,
  insights: insightsRouter,
  learning: learningRouter,
  log: logRouter,
  member: memberRouter,
  money: moneyRouter,
  moveIn: moveInRouter,
  network: networkRouter,
  notify: notifyRouter,
  people: peopleRouter,
  prd: prdRouter,
  preview: router({ run: mutation(previewRun) }),
  profile: profileRouter,
  project: projectRouter,
  push: pushRouter,
  retention: retentionRouter,
  run: runRouter,
  sample: sampleRouter,
  settings: settingsRouter,
  sso: ssoRouter,
  steering: steeringRouter,
  story: storyRouter,
  system: systemRouter,
  token: tokenRouter,
  template: templateRouter,
  tracker: trackerRouter,
  transcript: transcriptRouter,
  trigger: triggerRouter,
  variable: variableRouter,
  workflow: workflowRouter,
  worker: workerRouter,
  workerToken: workerTokenRouter,
  writing: writingRouter,
});

export type AppRouter = typeof appRouter;
