import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { visibleProjects } from "../auth/actor";
import type { Prisma } from "../database/generated/client";
import { accountOf } from "../notify/account";
import { type Context, defineOperation } from "../operation";
import { mutation, query, router } from "../trpc/procedures";

const MAX_ENTRIES = 50;
/** A pull request is brought up to date as a whole, so it has one entry, under this and its run's id. */
const PULL = "pull-";

/** Those that wait come first, so that newer ones never push them out of sight. */
async function readLog({ db }: Context, where: Prisma.DeliveryWhereInput) {
  const read = (status: Prisma.StringFilter) =>
    db.delivery.findMany({ where: { ...where, status }, orderBy: { createdAt: "desc" }, take: MAX_ENTRIES });
  const rows = await Promise.all([read({ equals: "due" }), read({ not: "due" })]);
  return rows.flat().map(({ id, kind, summary, status, attempts, runId, ...row }) => ({
    ...{ id, kind, summary, status, attempts, runId },
    detail: row.lastError ?? row.outcome,
    at: row.createdAt.getTime(),
    dueAt: status === "due" ? row.dueAt.getTime() : null,
  }));
}
type Entry = Awaited<ReturnType<typeof readLog>>[number];

async function readPullRequests({ db }: Context, projectId: string): Promise<Entry[]> {
  const pulls = await db.pullRequest.findMany({
    where: { run: { projectId }, OR: [{ number: { not: null } }, { trouble: { not: null } }] },
    include: { run: { select: { name: true } } },
    orderBy: { createdAt: "desc" },
    take: MAX_ENTRIES,
  });
  return pulls.map(({ runId, run, trouble, url, createdAt }) => ({
    ...{ id: PULL + runId, kind: "pull-request", runId, attempts: 0, dueAt: null },
    summary: `The pull request of ${run.name}`,
    status: trouble === null ? "delivered" : "due",
    detail: trouble ?? url,
    at: createdAt.getTime(),
  }));
}

async function retry({ db, actor, outbox, bus }: Context, where: Prisma.DeliveryWhereInput): Promise<void> {
  await db.$transaction(async (tx) => {
    const [row] = await tx.delivery.updateManyAndReturn({
      where: { ...where, status: { not: "delivered" } },
      data: { status: "due", dueAt: new Date() },
    });
    if (!row) throw new UserError("not_found", "There is no such delivery, or it has gone through.");
    const subject = row.userId ? { summary: "Retried a notification" } : { projectId: row.projectId };
    await recordAudit(tx, actor, { action: "delivery.retried", summary: `Retried: ${row.summary}`, ...subject });
  });
  bus.emit("changed", "deliveries");
  await outbox.flush();
}

async function own(context: Context): Promise<Prisma.DeliveryWhereInput> {
  const project = { is: visibleProjects(context.actor) };
  return { userId: await accountOf(context), OR: [{ projectId: null }, { projectId: { not: null }, project }] };
}

const listOwn = defineOperation({
  permission: "account:manage",
  input: z.void(),
  run: async (context) => readLog(context, await own(context)),
});

const retryOwn = defineOperation({
  permission: "account:manage",
  input: z.object({ id: z.string() }),
  run: async (context, { id }) => retry(context, { id, ...(await own(context)) }),
});

const listForProject = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run(context, { projectId }) {
    const lists = await Promise.all([
      readLog(context, { projectId, userId: null }),
      readPullRequests(context, projectId),
    ]);
    return lists.flat().sort((a, b) => Number(b.status === "due") - Number(a.status === "due") || b.at - a.at);
  },
});

const retryForProject = defineOperation({
  permission: "project:configure",
  input: z.object({ projectId: z.string(), id: z.string() }),
  async run(context, { projectId, id }) {
    const runId = id.slice(PULL.length);
    const isPull =
      id.startsWith(PULL) && (await context.db.pullRequest.count({ where: { runId, run: { projectId } } }));
    if (isPull) context.bus.emit("pullRequestDue", projectId, runId);
    else await retry(context, { id, projectId, userId: null });
  },
});

export const deliveryRouter = router({
  list: query(listForProject),
  retry: mutation(retryForProject),
  listOwn: query(listOwn),
  retryOwn: mutation(retryOwn),
});
