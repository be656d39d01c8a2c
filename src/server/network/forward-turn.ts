import { formatTarget } from "@/core/network/hosts";
import { confinementOf, parseForwards } from "@/core/network/settings";
import type { Settings } from "@/core/settings";
import { fromJson } from "../engine/rows";
import type { Services } from "../services";
import type { Lease } from "../worker/leases";

/**
 * Whether a round of checks may use its forwarded services: it may once every round that was claimed before it, in any
 * run and on any worker, and that shares one of them, has ended. So there is no lock that could be lost or left behind.
 */
export async function hasForwardTurn({ leases, db }: Services, own: Lease): Promise<boolean> {
  const rounds = leases.all().filter(({ base }) => base === null);
  const earlier = rounds.slice(0, rounds.indexOf(own)).map(({ runId }) => runId);
  if (earlier.length === 0) return true;
  const where = { id: { in: [own.runId, ...earlier] } };
  const runs = await db.run.findMany({ where, select: { id: true, settings: true } });
  const targetsOf = (ids: string[]) =>
    runs
      .filter(({ id }) => ids.includes(id))
      .flatMap(({ settings }) => parseForwards(confinementOf(fromJson<Settings>(settings)).forwards))
      .map(({ target }) => formatTarget(target));
  const taken = targetsOf(earlier);
  return !targetsOf([own.runId]).some((target) => taken.includes(target));
}
