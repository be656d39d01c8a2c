import { placeholdersOf } from "./placeholders";
import { findStep, isStop, STOP_ERROR, STOP_OK, stepOf, type Workflow } from "./schema";

export interface Edge {
  from: string;
  to: string;
  /** "fallback": taken if the agent emits nothing. "event": its prompt offers it. "host": the engine decides. */
  kind: "fallback" | "event" | "host";
}

const LITERAL_EMIT = /\bloop-(?:route\s+([\w.-]+)|(stop:ok)|(stop:error))/g;

function offeredRoutes(workflow: Workflow, prompt: string): string[] {
  const named = placeholdersOf(prompt).flatMap((piece) => (piece.type === "route" ? [piece.route] : []));
  const literal = [...prompt.matchAll(LITERAL_EMIT)].map(([, step, ok]) => step ?? (ok ? STOP_OK : STOP_ERROR));
  return [...named, ...literal].filter((route) => isStop(route) || findStep(workflow, route));
}

function routesFrom(workflow: Workflow, from: string): [string[], Edge["kind"]][] {
  const { routes, mainBranch, stopsOnPromise } = workflow;
  if (routes) {
    const isReview = from === routes.review;
    return [
      [[routes.rework], "fallback"],
      [isReview ? [STOP_OK] : [routes.review, STOP_OK], "event"],
      [isReview ? [] : [routes.conflict].filter((step) => step !== from), "host"],
    ];
  }
  const { fallback, prompt, guards } = stepOf(workflow, from);
  const isResolver = from === mainBranch?.resolve;
  return [
    [[fallback], "fallback"],
    [[...offeredRoutes(workflow, prompt), ...(stopsOnPromise && !isResolver ? [STOP_OK] : [])], "event"],
    [[...guards.map(({ otherwise }) => otherwise), ...(mainBranch && !isResolver ? [mainBranch.resolve] : [])], "host"],
  ];
}

/** One edge for each pair. An agent may route to any step; these are the ways that the workflow itself names. */
function edgesFrom(workflow: Workflow, from: string): Edge[] {
  const edges = routesFrom(workflow, from).flatMap(([routes, kind]) => routes.map((to) => ({ from, to, kind })));
  return edges.filter((edge, index) => edges.findIndex(({ to }) => to === edge.to) === index);
}

/** The steps as a walk from the entry point meets them, then any others, then the ways to stop. */
export function diagramOf(workflow: Workflow): { nodes: string[]; edges: Edge[] } {
  const steps = new Set<string>();
  const edges: Edge[] = [];
  for (const start of [workflow.entrypoint, ...Object.keys(workflow.steps).sort()]) {
    const waiting = [start];
    for (const step of waiting) {
      if (steps.has(step) || isStop(step)) continue;
      const own = edgesFrom(workflow, step);
      steps.add(step);
      edges.push(...own);
      waiting.push(...own.map(({ to }) => to));
    }
  }
  const stops = [STOP_OK, STOP_ERROR].filter((stop) => edges.some(({ to }) => to === stop));
  return { nodes: [...steps, ...stops], edges };
}
