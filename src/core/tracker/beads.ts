import { groupBy } from "../collections";
import { UserError } from "../errors";
import { paragraphs } from "../prd/values";
import { listSome } from "../text";
import { BEADS_ACTOR, type Bead } from "./bead-records";
import type { BeadsQuery } from "./query";
import { type Backlog, hasOneOf, type TrackedStory } from "./stories";

/** These group or signal work, and are none themselves. */
const NOT_WORK = new Set(["epic", "milestone", "message", "molecule", "gate", "event"]);

const isOver = ({ status }: Bead) => status === "closed" || status === "tombstone";
const isWork = (bead: Bead) => !NOT_WORK.has(bead.issue_type) && !bead.is_template && !bead.ephemeral;
const linked = (bead: Bead, ...types: string[]) =>
  bead.dependencies.filter(({ type }) => types.includes(type)).map(({ id }) => id);
const parentsOf = (bead: Bead) => [...linked(bead, "parent-child"), ...(bead.parent ? [bead.parent] : [])];

/** All that `next` leads to from `first`, with those. */
function reach(first: string[], next: (id: string) => string[]): Set<string> {
  const found = new Set(first);
  for (const id of found) for (const other of next(id)) found.add(other);
  return found;
}

function index(pairs: (readonly [string, string])[]): (id: string) => string[] {
  const groups = groupBy(pairs, ([from]) => from);
  return (id) => groups.get(id)?.map(([, to]) => to) ?? [];
}

function familyOf(beads: Bead[]) {
  const pairs = beads.flatMap((bead) => parentsOf(bead).map((parent) => [parent, bead.id] as const));
  return { childrenOf: index(pairs), parentsOf: index(pairs.map(([parent, child]) => [child, parent])) };
}

/** The epics that are not closed, with how much open work each has under it. */
export function listEpics(beads: Bead[]): { id: string; title: string; open: number }[] {
  const { childrenOf } = familyOf(beads);
  const work = new Set(beads.filter((bead) => isWork(bead) && !isOver(bead)).map(({ id }) => id));
  return beads
    .filter((bead) => bead.issue_type === "epic" && !isOver(bead))
    .map(({ id, title }) => ({
      id,
      title,
      open: [...reach([id], childrenOf)].filter((each) => work.has(each)).length,
    }));
}

/** Why nobody should take it now, if there is a reason. */
function holdOf({ status, assignee }: Bead): string | null {
  if (assignee !== "" && assignee !== BEADS_ACTOR) return `is assigned to ${assignee}`;
  return ["", "open", "in_progress"].includes(status) ? null : `is ${status}`;
}

function toStory(bead: Bead, dependsOn: string[]): TrackedStory {
  const criteria = bead.acceptance_criteria
    .split("\n")
    .map((line) => line.trim().replace(/^([-*]|\d+[.)]) (\[.\] )?/, ""));
  return {
    id: bead.id,
    title: bead.title,
    description: paragraphs([bead.description, bead.design && `Design:\n${bead.design}`]),
    acceptanceCriteria: criteria.filter(Boolean),
    priority: bead.priority,
    dependsOn,
    notes: bead.notes,
    labels: bead.labels,
  };
}

/** The open work that the query names, but for what waits for a bead that this run will not do. */
export function beadBacklog(beads: Bead[], { epics, labels }: BeadsQuery): Backlog {
  const byId = new Map(beads.map((bead) => [bead.id, bead]));
  const family = familyOf(beads);
  const roots = epics.map((id) => {
    const epic = byId.get(id);
    if (epic && epic.status !== "tombstone") return epic;
    const known = listSome(listEpics(beads).map((each) => each.id));
    throw new UserError("bad_input", `There is no epic "${id}". ${known ? `There are: ${known}` : "None is open"}.`);
  });
  const inEpics = reach(epics, family.childrenOf);
  const open = beads.filter((bead) => !isOver(bead));
  const wanted = open
    .filter((bead) => isWork(bead) && (epics.length === 0 || inEpics.has(bead.id)) && hasOneOf(labels, bead.labels))
    .sort((a, b) => a.created_at.localeCompare(b.created_at) || a.id.localeCompare(b.id, "en", { numeric: true }));

  const openBeads = (ids: Iterable<string>) =>
    [...ids].flatMap((id) => byId.get(id) ?? []).filter((bead) => !isOver(bead));
  /** An epic's blockers hold its children, and to wait for an epic is to wait for its children. */
  function blockersOf({ id }: Bead): string[] {
    const links = openBeads(reach([id], family.parentsOf)).flatMap((bead) =>
      linked(bead, "blocks", "waits-for", "conditional-blocks"),
    );
    const blockers = openBeads([...links, ...family.childrenOf(id)]).flatMap((blocker) => {
      const isGroup = blocker.issue_type === "epic" && family.childrenOf(blocker.id).length > 0;
      return isGroup ? openBeads(reach([blocker.id], family.childrenOf)).filter(isWork) : [blocker];
    });
    return [...new Set(blockers.map((blocker) => blocker.id))].filter((other) => other !== id);
  }

  const needs = new Map(wanted.map((bead) => [bead.id, blockersOf(bead)]));
  const reasons = new Map<string, string>();
  for (const bead of wanted) {
    const outside = needs.get(bead.id)?.find((id) => !needs.has(id));
    const [condition] = openBeads(linked(bead, "conditional-blocks"));
    const reason =
      holdOf(bead) ?? (condition && `runs only if ${condition.id} fails`) ?? (outside && `waits for ${outside}`);
    if (reason) reasons.set(bead.id, reason);
  }
  const waitersOf = index([...needs].flatMap(([id, blockers]) => blockers.map((blocker) => [blocker, id] as const)));
  for (const [id] of reasons)
    for (const waiter of waitersOf(id)) if (!reasons.has(waiter)) reasons.set(waiter, `waits for ${id}`);

  const left = [...reasons].map(([id, reason]) => `${id} ${reason}`);
  return {
    description: paragraphs(roots.flatMap(({ title, description }) => [title, description])),
    stories: wanted.filter(({ id }) => !reasons.has(id)).map((bead) => toStory(bead, needs.get(bead.id) ?? [])),
    notices: left.length > 0 ? [`Left out: ${listSome(left)}.`] : [],
  };
}
