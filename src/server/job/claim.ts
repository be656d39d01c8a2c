import { randomUUID } from "node:crypto";
import type { ActiveJob } from "@/core/engine/state";
import { messageOf } from "@/core/errors";
import { needsOf } from "@/core/fleet/needs";
import { storable } from "@/core/text";
import { isReviewStep } from "@/core/workflow/schema";
import type { JobSpec } from "@/protocol/job";
import { SYSTEM } from "../auth/actor";
import { redactSecrets } from "../engine/leaks";
import { Session } from "../engine/session";
import { rethrowIfDiskIsFull } from "../hub/full-disk";
import { describeAgent, type Equipment, findEquipment, withOwnEndpoint } from "../profile/equip";
import type { Ticket } from "../queue/lane";
import type { Services } from "../services";
import { readSteeringFile } from "../steering/file";
import { fetchMain, type MainTip } from "../workflow/main-branch";
import { findStepStart } from "../workflow/step-start";
import { describeChecks, describeCommon, describeIteration, readDiff } from "./describe";
import { describeContent } from "./describe-content";
import { isClosedToMembers, selectLearnings } from "./select-learnings";
import { findSeededHead, findStartPoint } from "./start-point";

async function start(
  { pool, vault, accounting, db }: Services,
  session: Session,
  job: ActiveJob,
  lease: string,
  equipment: Equipment | null,
  main: MainTip,
): Promise<JobSpec> {
  const common = describeCommon(session, vault, job.id, lease);
  if (equipment === null || job.storyKey === null) {
    const commit = job.storyKey === null ? await findSeededHead(session) : job.commit;
    const content = await describeContent(session.hub, commit ?? session.state.head);
    session.apply({ type: "claimed", jobId: job.id, conflicts: [] });
    return describeChecks(session, { ...common, ...content }, { ...job, commit });
  }
  const { row } = session.loaded;
  const waiting = session.story(job.storyKey);
  const [prices, point, learnings] = await Promise.all([
    accounting.prices.of(equipment.route.model),
    waiting.walk ? findStepStart(db, session, waiting, main) : findStartPoint(session, waiting),
    selectLearnings(pool, row.projectId, row.id, waiting, isClosedToMembers(session.state.settings, common)),
  ]);
  const showsDiff = waiting.work?.digest && isReviewStep(session.state.workflow, waiting.step);
  const diff = showsDiff ? redactSecrets(session, await readDiff(session.hub, point)) : "";
  const content = await describeContent(session.hub, point);
  const agent = describeAgent(session, equipment, prices);
  const variables = withOwnEndpoint(common.variables, equipment);
  session.apply({ type: "claimed", jobId: job.id, conflicts: point.conflicts, intake: point.intake });
  const story = session.story(job.storyKey);
  const spec = describeIteration(session, { ...common, ...content, variables }, story, {
    agent,
    start: point,
    learnings,
    diff,
    steeringFile: await readSteeringFile(session.hub, session.state),
  });
  session.writes.newIteration = {
    jobId: job.id,
    number: session.state.iterations,
    step: story.step,
    agent: spec.agent.name,
    model: spec.agent.model,
    profile: equipment.route.profile,
    billing: equipment.route.payer.billing,
    payer: equipment.route.payer.label,
    prompt: storable(spec.prompt),
    base: spec.base,
  };
  return spec;
}

export class NotQualified extends Error {}

/** Succeeds once for a job, however often the queue delivers it. Null: it is taken, or no longer wanted. */
export async function claimJob(
  services: Services,
  ticket: Ticket,
  workerId: string,
  slot: number,
): Promise<JobSpec | null> {
  const { runId, jobId } = ticket;
  const lease = randomUUID();
  async function claim(session: Session, main?: MainTip): Promise<JobSpec | Session | null> {
    const job = session.state.jobs.find(({ id, startedAt }) => id === jobId && startedAt === null);
    if (!job) return null;
    // Its needs, or the worker, may have changed since it was queued. The queue is then told of it afresh.
    const needs = { ...needsOf(session.state, job), projectId: session.loaded.row.projectId };
    if (!services.workers.qualify(needs).qualified.some(({ id }) => id === workerId)) throw new NotQualified();
    const equipment = findEquipment(services.accounting.catalog, session, job);
    if (job.kind === "iteration" && !equipment) {
      // The run takes it back, and routes its story afresh.
      session.apply({ type: "tick" });
      return null;
    }
    if (job.kind === "iteration" && session.state.workflow.mainBranch && !main) return session;
    try {
      const described = await start(services, session, job, lease, equipment, main ?? { commit: null });
      const leaseExpiresAt = new Date(Date.now() + services.config.leaseMs);
      const data = {
        status: "running",
        commit: described.commit,
        workerId,
        slot,
        lease,
        leaseExpiresAt,
        startedAt: new Date(),
      };
      session.writes.job = { id: jobId, ...data };
      return described;
    } catch (error) {
      rethrowIfDiskIsFull(error);
      // Counted as a fault, so that a job which can never be described does not come round for ever.
      services.logger.error({ err: error, jobId }, "A job could not be prepared");
      const message = `The server could not prepare the job. ${messageOf(error)}`;
      if (session.state === session.loaded.state) session.apply({ type: "claimed", jobId, conflicts: [] });
      session.apply({ type: "faulted", jobId, code: "workspace", message, snapshot: null });
      session.writes.job = { id: jobId, status: "lost", fault: storable(message), endedAt: new Date() };
      return null;
    }
  }
  // A slot is idle until this is through, so it goes ahead of other jobs' results.
  async function attempt(main?: MainTip): Promise<JobSpec | null> {
    const { result } = await services.engine.change(runId, SYSTEM, (session) => claim(session, main), { urgent: true });
    // The main branch is fetched between two turns of the run's lock, so that a slow remote holds up no control.
    return result instanceof Session ? attempt(await fetchMain(services.db, result)) : result;
  }
  const spec = await attempt();
  if (spec) {
    const base = spec.kind === "iteration" ? spec.base : null;
    services.leases.grant({
      lease,
      jobId,
      runId,
      workerId,
      projectId: spec.projectId,
      commit: spec.commit,
      base,
      snapshot: null,
    });
  }
  return spec;
}
