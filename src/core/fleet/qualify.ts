import type { ProjectNeeds } from "./needs";

/** What a connected worker has to offer. */
export interface Offer {
  id: string;
  agents: string[];
  labels: string[];
  /** Empty: every project. */
  projectIds: string[];
  hasSandbox: boolean;
  /** Why it takes no job for now, in a sentence that names it. */
  hindrance: string | null;
}

export function mayWorkOn({ projectIds }: Pick<Offer, "projectIds">, projectId: string | null): boolean {
  return projectIds.length === 0 || projectIds.some((id) => id === projectId);
}

/** The workers that may take a job now. If there is none, `lack` names the first need that no worker meets. */
export function qualify(offers: Offer[], needs: ProjectNeeds): { qualified: Offer[]; lack: string | null } {
  const { agent, labels, projectId, workerId } = needs;
  const wanted = [...(agent === null ? [] : [`the agent "${agent}"`]), ...labels.map((name) => `the label "${name}"`)];
  const conditions: [meets: (offer: Offer) => boolean, lack: (tried: Offer[]) => string][] = [
    [() => true, () => "No worker is connected."],
    [({ id }) => workerId === null || id === workerId, () => "The worker whose login it uses is not connected."],
    [(offer) => mayWorkOn(offer, projectId), () => "No connected worker may work on this project."],
    [({ agents }) => agent === null || agents.includes(agent), () => `No connected worker has ${wanted[0]}.`],
    [
      (offer) => labels.every((name) => offer.labels.includes(name)),
      () => `No connected worker has ${wanted.join(" and ")}.`,
    ],
    [({ hindrance }) => hindrance === null, ([first]) => String(first?.hindrance)],
  ];
  let left = offers;
  for (const [meets, lack] of conditions) {
    const tried = left;
    left = tried.filter(meets);
    if (left.length === 0) return { qualified: [], lack: lack(tried) };
  }
  // If none has a sandbox, one gets the job all the same: it refuses it with the fix, and the run asks a person.
  const confining = left.filter(({ hasSandbox }) => hasSandbox);
  return { qualified: needs.sandbox && confining.length > 0 ? confining : left, lack: null };
}
