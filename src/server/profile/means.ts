import type { Means } from "@/core/profiles/payer";
import type { Variable } from "@/protocol/job";
import type { Workers } from "../worker/workers";
import { type Catalog, fingerprintOf } from "./catalog";

export interface RunFacts {
  runId: string;
  projectId: string | null;
  startedById: string | null;
  runVariables: Variable[];
  projectVariables: Variable[];
}

const keyed = (variables: Variable[]) =>
  variables.filter(({ value }) => value !== "").map(({ name, value }) => ({ name, key: () => fingerprintOf(value) }));

export function meansOf(catalog: Catalog, workers: Workers, facts: RunFacts): Means {
  return {
    runId: facts.runId,
    projectId: facts.projectId,
    personId: catalog.personId(facts.startedById),
    credentials: catalog.credentials,
    runVariables: keyed(facts.runVariables),
    projectVariables: keyed(facts.projectVariables),
    workersWithLogin: (agent) =>
      workers
        .connected()
        .filter(({ description }) => description.agents.some(({ name, sharesLogin }) => name === agent && sharesLogin))
        .map(({ id }) => id),
  };
}
