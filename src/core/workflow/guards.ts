import { pluralise } from "../format";
import { listSome } from "../text";
import { countBoxes } from "./boxes";
import { type Condition, findStep, STOP_ERROR, STOP_OK, stepOf, type Workflow } from "./schema";

/** The text of each file that exists, by path. A folder's is empty. */
export type Files = { path: string; text: string }[];

export interface Turn {
  route: string;
  /** The agent's summary, or why the route is not the one that was asked for. */
  note: string | null;
}

/** Where an iteration leads. */
export interface Move extends Turn {
  /** Where it leads instead if its work fails the checks. Null: there all the same. */
  ifRed: Turn | null;
}

/** The files that deciding a move out of this step may look at. */
export function guardedPaths(workflow: Workflow, step: string): string[] {
  const guarded = stepOf(workflow, step).guards.flatMap((guard) => ("path" in guard ? [guard.path] : []));
  return [...new Set([...guarded, ...Object.values(workflow.steps).flatMap(({ requires }) => requires)])];
}

/** Null if it holds, or if only the checks can tell. */
function whyUnmet(condition: Condition, files: Files): string | null {
  if (condition.type === "checks_pass") return null;
  const { path } = condition;
  const text = files.find((file) => file.path === path)?.text;
  if (text === undefined) return `${path} does not exist.`;
  if ("literal" in condition) {
    const found = text.includes(condition.literal);
    if (found === (condition.type === "file_contains")) return null;
    return `${path} ${found ? "contains" : "does not contain"} "${condition.literal}".`;
  }
  if (condition.type === "file_exists") return null;
  const { ticked, total } = countBoxes(text);
  if (condition.type === "open_box") return ticked < total ? null : `${path} has no open box.`;
  return ticked < total ? `${path} has ${pluralise(total - ticked, "open item")}.` : null;
}

function whyNotEnter(workflow: Workflow, step: string, files: Files): string | null {
  const missing = findStep(workflow, step)?.requires.filter((path) => !files.some((file) => file.path === path));
  return missing?.length ? `The step "${step}" cannot start without ${listSome(missing)}.` : null;
}

/** Applies a step's guards, and then the required files of the step that would come next. The first to fail decides. */
export function decideMove(workflow: Workflow, from: string, wish: Turn, files: Files): Move {
  const enter = (turn: Turn): Turn => {
    const why = turn.route === from ? null : whyNotEnter(workflow, turn.route, files);
    return why ? { route: from, note: why } : turn;
  };
  const guards = stepOf(workflow, from).guards.filter(({ to }) => to.includes(wish.route));
  const unmet = guards.map((guard) => ({ guard, why: whyUnmet(guard, files) })).find(({ why }) => why);
  const turn = enter(
    unmet ? { route: unmet.guard.otherwise, note: [unmet.why, unmet.guard.note].filter(Boolean).join(" ") } : wish,
  );
  const gate = guards.find(({ type }) => type === "checks_pass");
  const gateDecides = gate && (!unmet || guards.indexOf(gate) < guards.indexOf(unmet.guard));
  const red = gateDecides ? enter({ route: gate.otherwise, note: gate.note }) : turn;
  // No guard can make a run complete on failing checks.
  if (red.route === STOP_OK) return { ...turn, ifRed: { route: from, note: null } };
  return { ...turn, ifRed: gateDecides ? red : null };
}

export function describeRoute(from: string, route: string): string {
  if (route === STOP_OK) return "stop, done";
  if (route === STOP_ERROR) return "stop, failed";
  return route === from ? `${route} again` : route;
}
