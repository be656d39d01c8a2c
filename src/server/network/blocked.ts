import { covers, parseHostRule, parseTarget } from "@/core/network/hosts";
import { confinementOf } from "@/core/network/settings";
import type { Settings } from "@/core/settings";
import { type BlockedHost, blockedHostSchema, describeBlocked, MAX_BLOCKED_HOSTS } from "@/protocol/confinement";
import { runInputSchema } from "@/protocol/inputs";
import { SYSTEM } from "../auth/actor";
import type { Database } from "../database/client";
import { fromJson } from "../engine/rows";
import { defineOperation } from "../operation";
import { findRun } from "../run/find";
import type { Services } from "../services";
import type { Lease } from "../worker/leases";

const ACTION = "network.blocked";

async function readBlocked(db: Database, runId: string): Promise<BlockedHost[]> {
  const where = { runId, action: ACTION };
  const entries = await db.auditEntry.findMany({ where, select: { data: true }, orderBy: { id: "asc" } });
  return entries.map(({ data }) => blockedHostSchema.parse(data));
}

/** Puts a host into the run's history, the first time that it is blocked. */
export async function recordBlocked({ engine, db }: Services, lease: Lease, blocked: BlockedHost): Promise<void> {
  await engine.change(lease.runId, SYSTEM, async ({ state, effects }) => {
    const known = await readBlocked(db, lease.runId);
    if (known.length >= MAX_BLOCKED_HOSTS || known.some(({ host }) => host === blocked.host)) return;
    const storyKey = state.jobs.find(({ id }) => id === lease.jobId)?.storyKey ?? null;
    const fix = state.settings.network === "none" ? "" : `. To open it: ralph-fleet allow ${state.id} ${blocked.host}`;
    const summary = `${describeBlocked(blocked)}${fix}`;
    effects.push({ type: "record", by: "system", action: ACTION, summary, storyKey, data: blocked });
  });
}

/** Those that have not been allowed since. */
export const listBlockedHosts = defineOperation({
  permission: "read",
  input: runInputSchema,
  async run({ db }, { run }) {
    const { id, settings } = await findRun(db, run);
    const { allowedHosts, network } = confinementOf(fromJson<Settings>(settings));
    const rules = network === "none" ? [] : allowedHosts.flatMap((text) => parseHostRule(text) ?? []);
    const hosts = (await readBlocked(db, id)).filter(({ host }) => {
      const target = parseTarget(host);
      return !rules.some((rule) => target && covers(rule, target));
    });
    return { hosts, mayAllow: network !== "none" };
  },
});
