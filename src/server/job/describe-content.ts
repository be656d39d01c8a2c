import type { Submodule } from "@/protocol/job";
import type { Hub } from "../hub/hub";
import { presentLfsObjects } from "../hub/lfs";
import { findSubmodules, presentSubmodules } from "../hub/submodules";
import type { StartPoint } from "./start-point";

/**
 * A snapshot records the commit that each submodule's folder is on. So an agent gets the base's where it merges that
 * in, or where its work has moved one to a commit that is gone.
 */
async function submodulesAt(hub: Hub, { commit, base, conflicts }: StartPoint): Promise<Submodule[]> {
  const own = await findSubmodules(hub, commit);
  if (own.length === 0) return [];
  if (conflicts.length === 0 && own.every(({ isPresent }) => isPresent)) return presentSubmodules(hub, commit);
  return (await presentSubmodules(hub, base)).filter(({ path }) =>
    own.some((outer) => path === outer.path || path.startsWith(`${outer.path}/`)),
  );
}

/** What a checkout needs besides the commit's own objects. */
export async function describeContent(hub: Hub, at: StartPoint | string) {
  const point = typeof at === "string" ? { commit: at, base: at, conflicts: [] } : at;
  const [submodules, lfsObjects] = await Promise.all([
    submodulesAt(hub, point),
    presentLfsObjects(hub, [point.commit, point.base]),
  ]);
  return { submodules, lfsObjects };
}
